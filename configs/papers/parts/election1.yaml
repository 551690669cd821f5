# Together, these two files stand for the paper's training set.
data:
  train:
    - $TDSC_DATA/targeted/election1/train.jsonl
    - $TDSC_DATA/targeted/election1/dev.jsonl
  test: $TDSC_DATA/targeted/election1/test.jsonl
