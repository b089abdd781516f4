# A milder overload that lasts, with shorter deadlines.
extends: edge
devices:
  device: {count: 20, lanes: 3, speed: 1.5 GHz}
nodes:
  edge: {count: 3}
workload:
  duration: 25 s
  deadline: 5 s
