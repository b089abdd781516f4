# The log of jobs from make_logs.py.
extends: pool
nodes:
  server: {count: 4, speed: 400}
workload: {trace: ../jobs.csv, load: 0.7}
