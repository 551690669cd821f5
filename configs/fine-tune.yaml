# The shipped model, trained further on your own labels. docs/researcher/adapting.md walks through it.
#   tdsc train configs/fine-tune.yaml data.train=labels.csv --output my-bundle
data:
  train: $TDSC_SAMPLE/targets.csv
  dev_share: 0.2
  # A few of these keep what the shipped model knows about contrast.
  invented_posts: 100
  paired_posts: 100
training:
  start_from: default
  members: 1
  threads: 2
  epochs: 2
  batch_size: 16
  schedule: linear
  learning_rate: 0.001
  encoder_learning_rate: 0.00005
  calibrate: true
