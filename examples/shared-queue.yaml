# Equation 2 of the edge paper: a lane either computes or sends, and both wait in one queue.
extends: edge
devices:
  device: {shared_queue: true}
policies: [local, nearest, earliest-finish]
