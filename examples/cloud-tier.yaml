# The edge scenario, with a large cloud behind a slow link from every edge. Results travel back.
extends: edge-single
nodes:
  cloud: {speed: 40 GHz, cores: 16, link: {rate: 50 Mbit/s, latency: 100 ms}}
workload:
  result_data: 100 kB
policies: [local, nearest, earliest-finish]
