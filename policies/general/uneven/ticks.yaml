# The log of ticks from make_logs.py.
extends: pool
workload: {trace: ../ticks.csv, load: 0.65}
