extends: [parts/recurrent.yaml, parts/dong.yaml, parts/refit.yaml]
model:
  name: tdgru
