# Ten unequal virtual machines, as in "Deep Q learning cloud task scheduling algorithm
# based on improved exploration strategy". Work is in million instructions, speed in MIPS.
nodes:
  vm: {count: 10, speed: [200, 300, 400, 500, 600], price_per_work: 1}
network:
  access: {rate: 300 Mbit/s, discipline: parallel, reserve: true}
workload:
  tasks: 30000
  arrivals: {process: batches, rate: 2, every: 1 s}
  work: {distribution: normal, mean: 150, sd: 10, min: 1}
  cpu_share: {distribution: normal, mean: 0.6, sd: 0.2, min: 0.1, max: 0.9}
  data: {distribution: normal, mean: 100 Mbit, sd: 10 Mbit, min: 0 Mbit}
objective: work_rate
policies: [random, round-robin, random-idle, earliest-finish, dqn]
