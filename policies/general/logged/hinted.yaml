# A log whose sizes are learned from hints, as in front of live traffic.
extends: pool
workload: {trace: ../calm.csv, load: 0.6}
observe: {work: estimated}
