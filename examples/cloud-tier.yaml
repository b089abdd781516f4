# Too few edges for their devices, and a large cloud behind a slow link from each. Results travel
# back.
extends: edge-single
nodes:
  edge: {count: 4}
  cloud: {speed: 40 GHz, cores: 16, link: {rate: 50 Mbit/s, latency: 100 ms}}
workload:
  result_data: 100 kB
policies: [local, nearest, earliest-finish]
