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
notes: |
  The `accurate` recipe of tdsc. It hides every target's name before it reads a post.

  It is fine-tuned from distilroberta-base (Apache 2.0) on the labels of Dong et al. 2014, Wang et
  al. 2017 (Election1), Hamborg and Donnay 2021 (NewsMTSC) and Mitchell et al. 2013, and on invented,
  model-labelled posts. tdsc's `docs/corpora.md` has each corpus's terms.
