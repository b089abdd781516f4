# Two kinds of device, each with a class of task of its own.
nodes:
  edge: {count: 3, speed: 8 GHz, cores: 2, discipline: edf}
devices:
  sensor: {count: 30, access: {rate: 1 Mbit/s}} # no speed, so it cannot compute
  phone: {count: 10, speed: 2 GHz, lanes: 2}
network:
  access: {rate: 30 Mbit/s, latency: 5 ms}
workload:
  - name: reading
    devices: sensor
    duration: 30 s
    arrivals: {process: periodic, every: 1 s}
    data: 2 kB
    work: 50 Mcycles
    deadline: 500 ms
  - name: photo
    devices: phone
    duration: 30 s
    arrivals: {process: bursty, rate: 0.5, burst_ratio: 8, burst_length: 2 s, calm_length: 10 s}
    data: {distribution: lognormal, mean: 500 kB, sigma: 0.5}
    work_per_bit: 400
    deadline: 3 s
objective: penalized_response
policies: [nearest, shortest-queue, earliest-finish]
