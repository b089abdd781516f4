extends: cluster.yaml
nodes:
  node: {count: 2300}
