# Heavy tails behind one link.
extends: pool
network:
  access: {rate: 1 Gbit/s, discipline: fifo}
workload:
  data: {distribution: exponential, mean: 20 Mbit}
