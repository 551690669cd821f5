extends: [parts/pooled.yaml, parts/election2.yaml]
model:
  name: target-ind
