extends: [parts/graph-on-encoder.yaml, parts/minilm.yaml, parts/laptop.yaml]
model:
  name: gat-ratt
