extends: [parts/pooled.yaml, parts/election2.yaml]
model:
  name: naive-seg-plus
