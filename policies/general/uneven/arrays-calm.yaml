# The log of arrays from make_logs.py.
extends: pool
workload: {trace: ../arrays.csv, load: 0.15}
