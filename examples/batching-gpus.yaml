# GPUs that batch: two requests together get 1.9 times the work done, eight 4.8 times.
nodes:
  gpu:
    count: 4
    speed: [1000, 2500] # tokens per second, for one request alone
    throughput: [1, 1.9, 2.7, 3.3, 3.8, 4.2, 4.5, 4.8]
    max_in_flight: 32 # a node that holds this many takes no more
workload:
  tasks: 5000
  load: 0.7
  work: {distribution: lognormal, mean: 4000, sigma: 1}
policies: [round-robin, weighted-shortest-queue, earliest-finish]
