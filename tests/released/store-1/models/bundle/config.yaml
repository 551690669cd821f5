data:
  train:
  - $TDSC_SAMPLE/targets.csv
  passages:
  - $TDSC_SAMPLE/passages.csv
  dev: []
  dev_share: 0.2
  test: []
features:
  vectors: en_core_web_lg
  vocabulary_size: 150
  max_tokens: 128
model:
  name: mttdsc
  hidden_size: 2
  include_target: true
  input_dropout: 0.2
  recurrent_dropout: 0.2
  output_dropout: 0.2
training:
  members: 2
  seed: 0
  epochs: 10
  batch_size: 16
  learning_rate: 0.003
  learning_rate_decay: 1.0
  alpha: 1.0
notes: ''
