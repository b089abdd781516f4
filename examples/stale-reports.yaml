# Edges report their load once a second, late, and no device sees what the others have just chosen.
extends: edge-direct
observe: {refresh: 1 s, delay: 200 ms, scope: device}
policies: [random, shortest-queue, earliest-finish]
