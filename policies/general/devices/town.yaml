# Few devices, one task at a time, and edges that are nearly enough.
extends: edge-single
devices:
  device: {count: 36, speed: 2 GHz}
nodes:
  edge: {count: 5}
