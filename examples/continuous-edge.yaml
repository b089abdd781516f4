# The edge scenario in continuous time, with Poisson arrivals at the same mean rate.
extends: edge-single
slot: null
workload:
  arrivals: {process: poisson, rate: 3}
policies: [local, nearest, earliest-finish]
