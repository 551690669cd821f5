extends: [parts/minilm.yaml, parts/laptop.yaml]
model:
  name: bert-spc
