# A log of jobs behind a link.
extends: pool
network:
  access: {rate: 1 Gbit/s}
workload: {trace: ../jobs.csv, load: 0.7, data: 10 Mbit}
