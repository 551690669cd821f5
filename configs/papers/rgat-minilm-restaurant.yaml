extends: [parts/graph-on-encoder.yaml, parts/minilm.yaml, parts/restaurant.yaml]
model:
  name: rgat
