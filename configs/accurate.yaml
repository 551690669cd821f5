# The teacher, at a size that one CPU core with bfloat16 units trains in half an hour.
# docs/shipped.md says how to enlarge it.
data:
  train:
    # The model-labelled posts follow tdsc's own definition of stance, and are met twice.
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/stance/pstance/train.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
    - $TDSC_DATA/targeted/election1/train.jsonl
  dev:
    - $TDSC_DATA/model-labelled/dev.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/dev.jsonl.gz
    - $TDSC_DATA/targeted/election1/dev.jsonl
  test:
    - $TDSC_DATA/model-labelled/test.jsonl.gz
    - $TDSC_DATA/stance/pstance/test.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/test.jsonl.gz
    - $TDSC_DATA/stance/kemlm2020/test.jsonl.gz
    - $TDSC_DATA/targeted/election1/test.jsonl
  targets: configs/watchlists/stance-sets.yaml
  joined_share: 0.02
  invented_posts: 3000
model:
  name: blind-encoder
  encoder: distilbert/distilroberta-base
  frozen_layers: 2
  dropout: 0
training:
  members: 1
  epochs: 1
  batch_size: 32
  schedule: linear
  learning_rate: 0.0005
  encoder_learning_rate: 0.0001
  mixed_precision: true
  calibrate: true
notes: |
  The `accurate` recipe of tdsc. It reads the author's stance toward each target, with every name
  replaced by a stand-in.

  It is fine-tuned from distilroberta-base (Apache 2.0) on model-labelled election posts, on invented,
  model-labelled posts, and on the labels of Li et al. 2021 (P-Stance), Sobhani et al. 2017 and Wang
  et al. 2017 (Election1). tdsc's `docs/corpora.md` has each corpus's terms.
