# The same on a larger backbone, with less work.
extends: edge-single
devices:
  device: {count: 56, lanes: 2, speed: 2 GHz, shared_queue: true}
nodes:
  edge: {count: 8}
