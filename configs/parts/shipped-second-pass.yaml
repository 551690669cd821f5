# What the second passes of `accurate` and `default` share. They meet each file once, and move
# topics between posts. P-Stance has no offset here, so the model learns to choose a side as its
# labellers did.
data:
  train:
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/model-labelled/train-2.jsonl.gz
    - $TDSC_DATA/stance/pstance/train.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
    - $TDSC_DATA/targeted/election1/train.jsonl
  offset_files:
    - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
    - $TDSC_DATA/targeted/election1/train.jsonl
  retention: false
  invented_posts: 1500
  invented_topic_posts: 3000
  swapped_topics: 0.4
training:
  members: 1
  seed: 1
  threads: 2
  epochs: 1
  batch_size: 32
  schedule: linear
  learning_rate: 0.0003
  calibrate: true
  mixed_precision: true  # set it to false on a CPU with neither AVX-512 BF16 nor AMX
