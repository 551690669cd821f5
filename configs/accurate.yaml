# The transformer ensemble, at a size that two CPU cores train in about an hour.
# docs/shipped.md says how to enlarge it on a GPU.
data:
  train:
    # The two larger corpora of tweets are met twice in the one epoch.
    - $TDSC_DATA/targeted/dong/train.raw
    - $TDSC_DATA/targeted/dong/train.raw
    - $TDSC_DATA/targeted/election1/train.jsonl
    - $TDSC_DATA/targeted/election1/train.jsonl
    - $TDSC_DATA/targeted/election1/dev.jsonl
    - $TDSC_DATA/targeted/election1/dev.jsonl
    - $TDSC_DATA/targeted/newsmtsc/train.jsonl
    - $TDSC_DATA/targeted/mitchell/train.txt
  test:
    - $TDSC_DATA/targeted/dong/test.raw
    - $TDSC_DATA/targeted/election1/test.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_rw.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_mt.jsonl
    - $TDSC_DATA/targeted/mitchell/test.txt
  joined_share: 0.1
  invented_posts: 1200
model:
  name: blind-encoder
  encoder: distilbert/distilroberta-base
  frozen_layers: 3
  dropout: 0
training:
  members: 2
  epochs: 1
  batch_size: 16
  schedule: linear
  learning_rate: 0.0003
  encoder_learning_rate: 0.0001
  calibrate: true
