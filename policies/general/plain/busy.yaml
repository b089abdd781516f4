# Heavy tails on a pool that is nearly full.
extends: pool
workload: {load: 0.92}
