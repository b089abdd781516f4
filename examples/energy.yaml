# Energy on nodes and devices, traded against response time.
nodes:
  edge: {count: 2, speed: 10 GHz, cores: 2, power: {idle: 60 W, busy: 150 W}}
devices:
  phone:
    count: 20
    speed: 1.5 GHz
    kappa: 1e-27 # a cycle costs kappa * speed^2 joules
    transmit_power: 500 mW
network:
  access: {rate: 10 Mbit/s}
workload:
  duration: 60 s
  arrivals: {rate: 1}
  data: {distribution: uniform, min: 1 Mbit, max: 3 Mbit}
  work_per_bit: 500
objective: {mean_response: 1, device_energy: 0.5}
policies: [local, nearest, earliest-finish]
