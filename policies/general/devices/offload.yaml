# Devices beside fewer edges, with short deadlines.
extends: edge-direct
nodes:
  edge: {count: 4}
