# The first of the accurate model's two passes. `make accurate` runs both.
extends: ../parts/shipped-data.yaml
model:
  name: adapted-encoder
  encoder: FacebookAI/roberta-base
  rank: 16
  frozen_layers: 3
training:
  members: 1
  threads: 2
  epochs: 1
  batch_size: 32
  schedule: linear
  learning_rate: 0.0005
  encoder_learning_rate: 0.00005
  calibrate: true
  mixed_precision: true  # set it to false on a CPU with neither AVX-512 BF16 nor AMX
