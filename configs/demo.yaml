# A miniature that trains in about a minute on two cores. Its data is invented and model-labelled.
# To train on your own labels, copy this file and change the two paths.
data:
  train: $TDSC_SAMPLE/targets.csv
  passages: $TDSC_SAMPLE/passages.csv
  dev_share: 0.2
training:
  members: 3
  epochs: 8
  batch_size: 16
  learning_rate: 0.003
