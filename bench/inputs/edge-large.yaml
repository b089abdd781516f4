extends: edge.yaml
devices:
  device: {count: 400}
nodes:
  node: {count: 90}
network:
  backbone: {topology: ring-with-chords, rate: 2 Gbit/s}
