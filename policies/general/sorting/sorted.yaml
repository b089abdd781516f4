# Nodes that serve the shortest first.
extends: pool
nodes:
  server: {discipline: sjf}
