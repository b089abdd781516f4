# Devices that start up to four tasks at once, as in "A Graph Attention Mechanism-Based
# Multiagent Reinforcement-Learning Method for Task Scheduling in Edge Computing".
slot: 0.1 s
devices:
  device: {count: 80, lanes: 4, speed: 1.25 GHz} # 4 cores of 2.5 GHz split over 8 queues
nodes:
  edge: {count: 10, speed: 41.8 GHz, discipline: per-sender}
network:
  access: {rate: 14 Mbit/s, discipline: fifo}
  backbone: {topology: ring-with-chords, rate: 41.8 Mbit/s}
workload:
  duration: 10 s
  arrivals: {process: bernoulli, probability: 0.3} # per lane and slot
  data: {distribution: uniform, min: 3 Mbit, max: 10 Mbit, step: 0.1 Mbit}
  work_per_bit: 297
  deadline: 10 s
objective: penalized_response
policies: [local, random, nearest, earliest-finish]
