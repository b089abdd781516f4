# Nodes that share their cores.
extends: pool
nodes:
  server: {discipline: ps}
