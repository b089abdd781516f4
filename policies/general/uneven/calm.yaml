# The calm log of make_logs.py.
extends: pool
workload: {trace: ../calm.csv, load: 0.6}
