# Devices that wander, and are handed over to whichever node is nearest.
extends: radio.yaml
network:
  backbone: {topology: ring, rate: 1 Gbit/s, latency: 1 ms}
mobility: {model: random-waypoint, speed: [5 km/h, 50 km/h], pause: 2 s}
