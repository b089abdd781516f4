# An invented network between four cities.
graph [
  node [ id 0 label "London" Latitude 51.51 Longitude -0.13 ]
  node [ id 1 label "Paris" Latitude 48.86 Longitude 2.35 ]
  node [ id 2 label "Amsterdam" Latitude 52.37 Longitude 4.90 ]
  node [ id 3 label "Frankfurt" Latitude 50.11 Longitude 8.68 ]
  edge [ source 0 target 1 LinkSpeedRaw 1e9 ]
  edge [ source 0 target 2 LinkSpeedRaw 1e9 ]
  edge [ source 1 target 3 LinkSpeedRaw 1e8 ]
  edge [ source 2 target 3 LinkSpeedRaw 1e9 ]
]
