# What the ranker and the tuned rules beside this file were trained on. None of them may change.
nodes:
  server: {count: 10, speed: [200, 300, 400, 500, 600]}
workload:
  tasks: 3000
  load: 0.9
  work: {distribution: lognormal, mean: 150, sigma: 1.5}
agents:
  ranker: &small {effort: 600000}
  fpi: *small
  dice: *small
  card: *small
