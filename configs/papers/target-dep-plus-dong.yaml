extends: [parts/pooled.yaml, parts/dong.yaml]
model:
  name: target-dep-plus
