extends: [parts/minilm.yaml, parts/dong.yaml]
model:
  name: bert-spc
