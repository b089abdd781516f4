# Sizes are unknown.
extends: pool
observe: {work: estimated}
