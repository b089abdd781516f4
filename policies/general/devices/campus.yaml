# Fewer devices on the same backbone, with room to spare.
extends: edge
devices:
  device: {count: 40, lanes: 2, speed: 2 GHz}
nodes:
  edge: {count: 8}
