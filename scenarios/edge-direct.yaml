# Every device reaches every edge in one hop, as in Tang and Wong, "Deep Reinforcement
# Learning for Task Offloading in Mobile Edge Computing Systems".
slot: 0.1 s
devices:
  device: {count: 50, speed: 2.5 GHz}
nodes:
  edge: {count: 5, speed: 41.8 GHz, discipline: per-sender}
network:
  access: {rate: 14 Mbit/s, discipline: fifo}
workload:
  duration: 10 s
  arrivals: {process: bernoulli, probability: 0.3}
  data: {distribution: uniform, min: 2 Mbit, max: 5 Mbit}
  work_per_bit: 297
  deadline: 1 s
objective: penalized_response
policies: [local, random, earliest-finish]
