# Tasks that hold several cores and some memory. The largest fit only on the big nodes.
nodes:
  small: {count: 6, speed: 100, cores: 4, memory: 16 GB}
  big: {count: 2, speed: 100, cores: 16, memory: 128 GB}
workload:
  tasks: 5000
  load: 0.5
  work: {distribution: exponential, mean: 600} # on each of its cores
  cores: {distribution: uniform, min: 1, max: 6, step: 1}
  memory: {distribution: lognormal, mean: 6 GB, sigma: 1, max: 100 GB}
policies: [random-by-speed, least-wait, earliest-finish]
