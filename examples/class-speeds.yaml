# Accelerators that run one class of task six times as fast as the other.
nodes:
  cpu: {count: 4, speed: 100}
  gpu: {count: 2, speed: 50, class_speed: {video: 300}}
workload:
  - {name: video, tasks: 2000, arrivals: {rate: 2}, work: {distribution: exponential, mean: 100}}
  - {name: text, tasks: 4000, arrivals: {rate: 4}, work: {distribution: exponential, mean: 40}}
policies: [shortest-queue, earliest-finish]
