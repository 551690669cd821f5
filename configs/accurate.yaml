# The default model's data, for a whole roberta-base: a teacher, or a model for GPUs.
# docs/shipped.md says how to enlarge it.
data:
  train:
    # The model-labelled posts follow tdsc's own definition of stance, and are met twice.
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/stance/pstance/train.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
    - $TDSC_DATA/stance/semeval2016_topic/train.jsonl.gz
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
    - $TDSC_DATA/stance/semeval2017_topic/test.jsonl.gz
    - $TDSC_DATA/targeted/election1/test.jsonl
  targets: configs/watchlists/stance-sets.yaml
  joined_share: 0.02
  invented_posts: 4000
  paired_posts: 300
model:
  name: blind-encoder
  encoder: FacebookAI/roberta-base
  frozen_layers: 2
training:
  members: 1
  threads: 2
  epochs: 2
  batch_size: 32
  schedule: linear
  learning_rate: 0.0005
  encoder_learning_rate: 0.00004
  calibrate: true
notes: |
  The `accurate` recipe of tdsc. It reads the author's stance toward each target, with every name
  replaced by a stand-in.

  It is fine-tuned from roberta-base (MIT) on the data of tdsc's `default` model, whose card has
  their credit and terms.
