extends: [parts/pooled.yaml, parts/election2.yaml]
model:
  name: tdparse-plus-m
