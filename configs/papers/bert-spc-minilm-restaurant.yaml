extends: [parts/minilm.yaml, parts/restaurant.yaml]
model:
  name: bert-spc
