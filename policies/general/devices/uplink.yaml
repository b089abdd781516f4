# Small edges, a cloud behind them, and results to bring back.
extends: edge-single
devices:
  device: {count: 30}
nodes:
  edge: {count: 3, speed: 20 GHz}
  cloud: {speed: 30 GHz, cores: 8, link: {rate: 30 Mbit/s, latency: 200 ms}}
workload:
  result_data: 50 kB
