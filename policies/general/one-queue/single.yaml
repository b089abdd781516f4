# Lanes that either compute or send.
extends: edge
devices:
  device: {count: 36, lanes: 3, shared_queue: true}
nodes:
  edge: {count: 5}
