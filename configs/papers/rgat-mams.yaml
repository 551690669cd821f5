extends: [parts/graph.yaml, parts/mams.yaml]
model:
  name: rgat
