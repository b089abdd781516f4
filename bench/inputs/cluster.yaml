# The inputs of this folder share no size, speed or law with a built-in scenario.
nodes:
  node: {count: 7, speed: [130, 410, 290], cores: [1, 2, 6, 1]}
workload:
  tasks: 20000
  load: 0.72
  arrivals: {process: bursty, burst_ratio: 4, burst_length: 2, calm_length: 9}
  work: {distribution: pareto, mean: 90, alpha: 2.2}
