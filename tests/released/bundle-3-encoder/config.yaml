data:
  train:
  - $TDSC_SAMPLE/targets.csv
  passages:
  - $TDSC_SAMPLE/passages.csv
  dev: []
  dev_share: 0.0
  test: []
  joined_share: 0
  invented_posts: 0
  paired_posts: 0
  languages: null
  targets: null
features:
  vectors: default
  vocabulary_size: 36000
  max_tokens: 128
  parser: en_core_web_sm
  parse_cache: null
model:
  name: compact-encoder
  encoder: ./encoder
  feed_forward_size: 1536
  frozen_layers: 0
  dropout: 0.1
teacher: null
training:
  start_from: null
  members: 1
  seed: 0
  threads: 1
  epochs: 8
  batch_size: 16
  optimizer: adam
  learning_rate: 0.01
  encoder_learning_rate: 0.003
  learning_rate_decay: 1.0
  schedule: constant
  weight_decay: 0.0
  alpha: 1.0
  balance_classes: false
  average_weights: false
  calibrate: false
  mixed_precision: false
notes: ''
