# The first of the multilingual model's two passes, on English alone. `make multilingual` runs both.
extends: accurate.yaml
data:
  train:
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/model-labelled/train-2.jsonl.gz
    - $TDSC_DATA/stance/pstance/train.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
    - $TDSC_DATA/targeted/election1/train.jsonl
  dev:
    - $TDSC_DATA/model-labelled/dev.jsonl.gz
    - $TDSC_DATA/model-labelled/dev-2.jsonl.gz
  invented_posts: 2500
  invented_topic_posts: 1500
  swapped_topics: 0.3
model:
  encoder: FacebookAI/xlm-roberta-base
training:
  threads: 1
