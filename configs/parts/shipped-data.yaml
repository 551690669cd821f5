# The labelled data of the three shipped models.
data:
  train:
    # The model-labelled posts follow tdsc's own definition of stance, and are met twice.
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/model-labelled/train-2.jsonl.gz
    - $TDSC_DATA/model-labelled/train-2.jsonl.gz
    - $TDSC_DATA/stance/pstance/train.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
    - $TDSC_DATA/targeted/election1/train.jsonl
  # People labelled these, each team by its own rules.
  offset_files:
    - $TDSC_DATA/stance/pstance/train.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
    - $TDSC_DATA/targeted/election1/train.jsonl
  dev:
    - $TDSC_DATA/model-labelled/dev.jsonl.gz
    - $TDSC_DATA/model-labelled/dev-2.jsonl.gz
    - $TDSC_DATA/stance/pstance/dev.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/dev.jsonl.gz
    - $TDSC_DATA/targeted/election1/dev.jsonl
  test:
    - $TDSC_DATA/model-labelled/test.jsonl.gz
    - $TDSC_DATA/model-labelled/test-2.jsonl.gz
    - $TDSC_DATA/stance/pstance/test.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/test.jsonl.gz
    - $TDSC_DATA/stance/kemlm2020/test.jsonl.gz
    - $TDSC_DATA/stance/semeval2017_topic/test.jsonl.gz
    - $TDSC_DATA/targeted/election1/test.jsonl
  targets: configs/watchlists/stance-sets.yaml
  joined_share: 0.02
  invented_posts: 4000
  paired_posts: 300
