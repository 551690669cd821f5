data:
  train: $TDSC_DATA/targeted/dong/train.raw
  test: $TDSC_DATA/targeted/dong/test.raw
