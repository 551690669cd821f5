extends: [parts/graph-on-encoder.yaml, parts/minilm.yaml, parts/dong.yaml]
model:
  name: rgat
