# The same lanes under a heavier overload.
extends: edge
devices:
  device: {count: 32, lanes: 4, speed: 1 GHz, shared_queue: true}
nodes:
  edge: {count: 4, speed: 50 GHz}
