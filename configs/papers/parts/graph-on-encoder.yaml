model:
  layers: 2
  input_dropout: 0.1
