# Radio access: the further a device is from a node, the slower it sends.
area: [600 m, 600 m] # the nodes stand on a grid, and the devices are scattered
nodes:
  cell: {count: 4, speed: 20 GHz}
devices:
  phone: {count: 40, speed: 1 GHz, transmit_power: 23 dBm}
network:
  access:
    radio:
      bandwidth: 20 MHz
      noise_density: -174 dBm/Hz
      reference_gain: -40 dB # at 1 m
      exponent: 3
      fading: true
      shared: true # the uploads to one node share its band
workload:
  duration: 30 s
  arrivals: {rate: 1}
  data: {distribution: uniform, min: 1 Mbit, max: 3 Mbit}
  work_per_bit: 500
  deadline: 5 s
objective: penalized_response
policies: [local, nearest, earliest-finish]
