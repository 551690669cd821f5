extends: [parts/recurrent.yaml, parts/election1.yaml]
model:
  name: tdgru
