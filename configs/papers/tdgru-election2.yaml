extends: [parts/recurrent.yaml, parts/election2.yaml]
model:
  name: tdgru
