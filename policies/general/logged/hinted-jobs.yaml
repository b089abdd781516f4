# A log of jobs whose sizes are learned from hints.
extends: pool
workload: {trace: ../jobs.csv, load: 0.7}
observe: {work: estimated}
