# Sizes that are known roughly.
extends: pool
observe: {work: noisy, work_error: 0.4}
