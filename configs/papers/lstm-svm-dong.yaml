extends: [parts/recurrent.yaml, parts/dong.yaml]
model:
  name: lstm-svm
