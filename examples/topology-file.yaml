# A backbone from a GML file. Its nodes keep their labels, and latency follows from distance.
extends: edge-single
devices:
  device: {count: 24}
network:
  backbone: {file: four-cities.gml}
policies: [nearest, earliest-finish]
