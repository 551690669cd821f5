extends: [parts/pooled.yaml, parts/dong.yaml]
model:
  name: tdparse-plus-m
