# A backbone of your own: three sites in a line, with a slow short cut that routes avoid.
nodes:
  north: {speed: 10 GHz}
  centre: {speed: 20 GHz, cores: 2}
  south: {speed: 10 GHz}
devices:
  camera: {count: 12, speed: 1 GHz, home: [north, south]} # homes are dealt out in turn
network:
  access: {rate: 20 Mbit/s, latency: 2 ms}
  backbone:
    rate: 100 Mbit/s # for the links that give none
    latency: 5 ms
    links:
      - [north, centre]
      - [centre, south]
      - {from: north, to: south, rate: 10 Mbit/s, latency: 40 ms}
workload:
  duration: 60 s
  arrivals: {rate: 2} # per second, on each device
  data: {distribution: uniform, min: 1 Mbit, max: 4 Mbit}
  work_per_bit: 500
policies: [local, nearest, earliest-finish]
