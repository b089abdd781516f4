# A few nodes of several cores, and sizes that are known roughly.
extends: pool
nodes:
  server: {count: 6, speed: [200, 350, 500], cores: [4, 2]}
observe: {work: noisy, work_error: 0.6}
