# Shared cores, several to a node, and sizes that are learned from hints.
extends: pool
nodes:
  server: {count: 5, speed: [200, 350, 500], cores: [4, 2], discipline: ps}
workload: {trace: ../calm.csv, load: 0.6}
observe: {work: estimated}
