slot: 0.04 s
devices:
  device: {count: 18, lanes: 2, speed: 1.7 GHz}
nodes:
  node: {count: 4, speed: [19 GHz, 33 GHz], discipline: per-sender}
network:
  access: {rate: 37 Mbit/s}
  backbone: {topology: ring, rate: 160 Mbit/s, latency: 2 ms}
workload:
  tasks: 20000
  arrivals: {process: bernoulli, probability: 0.09}
  data: {distribution: uniform, min: 0.5 Mbit, max: 4 Mbit}
  result_data: 50 kbit
  work_per_bit: 410
  deadline: 1.6 s
objective: penalized_response
