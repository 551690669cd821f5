data:
  train:
    - $TDSC_DATA/targeted/dong/train.raw
    - $TDSC_DATA/targeted/dong/train.raw
    - $TDSC_DATA/targeted/election1/train.jsonl
    - $TDSC_DATA/targeted/election1/train.jsonl
    - $TDSC_DATA/targeted/election1/dev.jsonl
    - $TDSC_DATA/targeted/election1/dev.jsonl
    - $TDSC_DATA/targeted/newsmtsc/train.jsonl
    - $TDSC_DATA/targeted/mitchell/train.txt
  passages:
    - $TDSC_DATA/passages/tweeteval/test_text.txt
  test:
    - $TDSC_DATA/targeted/dong/test.raw
    - $TDSC_DATA/targeted/election1/test.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_rw.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_mt.jsonl
    - $TDSC_DATA/targeted/mitchell/test.txt
  joined_share: 0.2
  invented_posts: 3000
  paired_posts: 24000
features:
  vectors: en_core_web_lg
model:
  name: blind-lstm
training:
  members: 1
  epochs: 4
  batch_size: 64
  schedule: linear
  learning_rate: 0.005
  calibrate: true
teacher:
  bundle: build/accurate
  labels: build/labels
  posts:
    $TDSC_DATA/passages/tweeteval/test_text.txt: 10000
    $TDSC_DATA/passages/sentiment140/negative.txt: 7000
    $TDSC_DATA/passages/sentiment140/positive.txt: 7000
    $TDSC_DATA/posts/congress-2020: 10000
