data:
  train:
    - $TDSC_DATA/targeted/dong/train.raw
    - $TDSC_DATA/targeted/election1/train.jsonl
    - $TDSC_DATA/targeted/election1/dev.jsonl
    - $TDSC_DATA/targeted/newsmtsc/train.jsonl
    - $TDSC_DATA/targeted/mitchell/train.txt
  passages:
    - $TDSC_DATA/passages/sanders/full-corpus.csv
    - $TDSC_DATA/passages/tweeteval/test_text.txt
    - $TDSC_DATA/passages/sentiment140/negative.txt
    - $TDSC_DATA/passages/sentiment140/positive.txt
  test:
    - $TDSC_DATA/targeted/dong/test.raw
    - $TDSC_DATA/targeted/election1/test.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_rw.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_mt.jsonl
    - $TDSC_DATA/targeted/mitchell/test.txt
features:
  vectors: en_core_web_lg
training:
  epochs: 12
  balance_classes: true
  learning_rate: 0.002
