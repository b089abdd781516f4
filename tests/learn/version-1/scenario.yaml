# What the files beside this one were trained on. None of them may change: they show that every
# later release opens policy format version 1. Each checkpoint was taken halfway.
slot: 0.1 s
devices:
  device: {count: 2, lanes: 2, speed: 1 GHz}
nodes:
  edge: {count: 3, speed: [40 GHz, 40 GHz, 1 GHz], discipline: per-sender}
network:
  access: {rate: 14 Mbit/s, discipline: fifo}
  backbone: {topology: ring, rate: 100 Mbit/s}
workload:
  duration: 6 s
  arrivals: {process: bernoulli, probability: 0.2}
  data: {distribution: uniform, min: 2 Mbit, max: 5 Mbit}
  work_per_bit: 297
  deadline: 2 s
objective: penalized_response
agents:
  dqn: &small
    {episodes: 40, hidden: 8, replay: 24, batch_size: 8, warm_up: 20, update_every: 2,
     discount: 0.3, validations: 4}
  gru-dqn: *small
  lstm-dqn: *small
  gat-dqn: *small
  wolpertinger: *small
