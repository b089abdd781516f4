# Tasks of much the same size, with data to send.
extends: cloud
workload:
  arrivals: {rate: 8}
