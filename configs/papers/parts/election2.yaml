# Election2 was never published. Put your own labelled files here, or change these two paths.
data:
  train: $TDSC_DATA/targeted/election2/train.csv
  test: $TDSC_DATA/targeted/election2/test.csv
