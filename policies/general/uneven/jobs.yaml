# The log of jobs from make_logs.py.
extends: pool
workload: {trace: ../jobs.csv, load: 0.8}
