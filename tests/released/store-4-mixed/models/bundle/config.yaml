data:
  train:
  - $TDSC_SAMPLE/targets.csv
  passages:
  - $TDSC_SAMPLE/passages.csv
  dev: []
  dev_share: 0.2
  test: []
  joined_share: 0.0
  invented_posts: 0
  paired_posts: 0
  languages: null
  targets: null
features:
  vectors: default
  vocabulary_size: 150
  max_tokens: 128
  parser: en_core_web_sm
model:
  name: blind-lstm
  word_size: 2
  hidden_size: 4
  dropout: 0.2
  word_dropout: 0.05
teacher: null
training:
  start_from: null
  members: 1
  seed: 0
  threads: 1
  epochs: 12
  batch_size: 16
  optimizer: adam
  learning_rate: 0.02
  encoder_learning_rate: 2.0e-05
  learning_rate_decay: 1.0
  schedule: constant
  weight_decay: 0.0
  alpha: 1.0
  balance_classes: false
  average_weights: false
  calibrate: true
  mixed_precision: false
notes: ''
