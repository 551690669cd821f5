extends: [parts/pooled.yaml, parts/dong.yaml]
model:
  name: naive-seg-plus
