# edge with four edges, which teaches as much for less.
extends: edge
devices:
  device: {count: 32}
nodes:
  edge: {count: 4}
