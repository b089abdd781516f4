# A busy pool of unequal servers where a few tasks are far larger than the rest.
# Add --trace FILE to use the arrivals and sizes of a real log, scaled to the same load.
nodes:
  server: {count: 10, speed: [200, 300, 400, 500, 600]}
workload:
  tasks: 200000
  load: 0.8
  arrivals: {process: poisson}
  work: {distribution: lognormal, mean: 150, sigma: 1.5}
  cores: 1 # each trace record is one single-core task, however wide the job was
observe: {work: exact} # a benchmark: sizes are known on arrival, even for a trace
objective: mean_response
policies: [two-choices, shortest-queue, least-wait, earliest-finish, central-sjf]
