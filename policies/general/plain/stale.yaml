# Node reports that are seconds old.
extends: pool
observe: {refresh: 2 s, delay: 0.5 s}
