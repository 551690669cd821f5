# The multilingual model. `make multilingual` rebuilds it.
data:
  train:
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/model-labelled/train-2.jsonl.gz
    # The other languages have few posts, which are met three times.
    - $TDSC_DATA/model-labelled/de/train.jsonl.gz
    - $TDSC_DATA/model-labelled/de/train.jsonl.gz
    - $TDSC_DATA/model-labelled/de/train.jsonl.gz
    - $TDSC_DATA/model-labelled/es/train.jsonl.gz
    - $TDSC_DATA/model-labelled/es/train.jsonl.gz
    - $TDSC_DATA/model-labelled/es/train.jsonl.gz
    - $TDSC_DATA/model-labelled/fr/train.jsonl.gz
    - $TDSC_DATA/model-labelled/fr/train.jsonl.gz
    - $TDSC_DATA/model-labelled/fr/train.jsonl.gz
    - $TDSC_DATA/model-labelled/it/train.jsonl.gz
    - $TDSC_DATA/model-labelled/it/train.jsonl.gz
    - $TDSC_DATA/model-labelled/it/train.jsonl.gz
    - $TDSC_DATA/model-labelled/pt/train.jsonl.gz
    - $TDSC_DATA/model-labelled/pt/train.jsonl.gz
    - $TDSC_DATA/model-labelled/pt/train.jsonl.gz
  dev:
    - $TDSC_DATA/model-labelled/dev.jsonl.gz
    - $TDSC_DATA/model-labelled/dev-2.jsonl.gz
    - $TDSC_DATA/model-labelled/de/dev.jsonl.gz
    - $TDSC_DATA/model-labelled/es/dev.jsonl.gz
    - $TDSC_DATA/model-labelled/fr/dev.jsonl.gz
    - $TDSC_DATA/model-labelled/it/dev.jsonl.gz
    - $TDSC_DATA/model-labelled/pt/dev.jsonl.gz
  test:
    - $TDSC_DATA/model-labelled/de/test.jsonl.gz
    - $TDSC_DATA/model-labelled/es/test.jsonl.gz
    - $TDSC_DATA/model-labelled/fr/test.jsonl.gz
    - $TDSC_DATA/model-labelled/it/test.jsonl.gz
    - $TDSC_DATA/model-labelled/pt/test.jsonl.gz
    - $TDSC_DATA/model-labelled/test.jsonl.gz
    - $TDSC_DATA/model-labelled/test-2.jsonl.gz
    - $TDSC_DATA/stance/pstance/test.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/test.jsonl.gz
    - $TDSC_DATA/stance/kemlm2020/test.jsonl.gz
    - $TDSC_DATA/targeted/election1/test.jsonl
  targets: configs/watchlists/stance-sets.yaml
  languages: [de, en, es, fr, it, pt]
  retention: false
  invented_posts: 7200
training:
  start_from: build/first-pass/multilingual
  members: 1
  seed: 1
  threads: 2
  epochs: 1
  batch_size: 32
  schedule: linear
  learning_rate: 0.0003
  encoder_learning_rate: 0.00004
  calibrate: true
  mixed_precision: true  # set it to false on a CPU with neither AVX-512 BF16 nor AMX
notes: |
  This is tdsc's `multilingual` model, for English, French, German, Italian, Portuguese and Spanish.
  `make multilingual` rebuilds it in two passes: `configs/first-pass/multilingual.yaml` has the English
  data, and `configs/multilingual.yaml` adds the other languages. It reads the author's stance toward
  each target, with the names of people, organisations and places hidden. It is low-rank adapters for
  xlm-roberta-base (Conneau et al. 2020, MIT), which tdsc downloads on first use.
