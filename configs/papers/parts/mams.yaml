data:
  train: $TDSC_DATA/targeted/mams/train.xml
  dev: $TDSC_DATA/targeted/mams/val.xml
  test: $TDSC_DATA/targeted/mams/test.xml
