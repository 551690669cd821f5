# The first of the default model's two passes. `make default` runs both.
extends: [../parts/shipped-data.yaml, ../parts/shipped-teacher.yaml]
teacher:
  bundle: build/first-pass/accurate
model:
  name: compact-encoder
  encoder: distilbert/distilroberta-base
  feed_forward_size: 1536
  frozen_layers: 2
  dropout: 0
training:
  members: 1
  threads: 2
  epochs: 1
  batch_size: 32
  schedule: linear
  learning_rate: 0.0005
  encoder_learning_rate: 0.0001
  calibrate: true
  mixed_precision: true  # set it to false on a CPU with neither AVX-512 BF16 nor AMX
