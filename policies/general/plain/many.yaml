# Enough nodes for a short list.
extends: pool
nodes:
  server: {count: 60}
