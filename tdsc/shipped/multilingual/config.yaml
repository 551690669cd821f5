data:
  train:
  - $TDSC_DATA/model-labelled/train.jsonl.gz
  - $TDSC_DATA/model-labelled/train-2.jsonl.gz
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
  passages: []
  dev:
  - $TDSC_DATA/model-labelled/dev.jsonl.gz
  - $TDSC_DATA/model-labelled/dev-2.jsonl.gz
  - $TDSC_DATA/model-labelled/de/dev.jsonl.gz
  - $TDSC_DATA/model-labelled/es/dev.jsonl.gz
  - $TDSC_DATA/model-labelled/fr/dev.jsonl.gz
  - $TDSC_DATA/model-labelled/it/dev.jsonl.gz
  - $TDSC_DATA/model-labelled/pt/dev.jsonl.gz
  dev_share: 0.1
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
  offset_files: []
  joined_share: 0.0
  invented_posts: 7200
  paired_posts: 0
  invented_topic_posts: 0
  swapped_topics: 0.0
  retention: false
  languages:
  - de
  - en
  - es
  - fr
  - it
  - pt
  recogniser: multilingual
  targets: configs/watchlists/stance-sets.yaml
features:
  vectors: default
  vocabulary_size: 36000
  max_tokens: 128
  parser: en_core_web_sm
  parse_cache: null
model:
  name: adapted-encoder
  encoder: FacebookAI/xlm-roberta-base
  revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  sha256: 6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb
  rank: 16
  frozen_layers: 3
teacher: null
training:
  start_from: build/first-pass/multilingual
  members: 1
  seed: 1
  threads: 2
  epochs: 1
  batch_size: 32
  optimizer: adam
  learning_rate: 0.0003
  encoder_learning_rate: 4.0e-05
  learning_rate_decay: 1.0
  schedule: linear
  weight_decay: 0.0
  alpha: 1.0
  balance_classes: false
  average_weights: false
  share_of_start: 0.0
  calibrate: true
  mixed_precision: true
notes: "This is tdsc's `multilingual` model, for English, French, German, Italian,\
  \ Portuguese and Spanish.\n`make multilingual` rebuilds it in two passes: `configs/first-pass/multilingual.yaml`\
  \ has the English\ndata, and `configs/multilingual.yaml` adds the other languages.\
  \ It reads the author's stance toward\neach target, with the names of people, organisations\
  \ and places hidden. It is low-rank adapters for\nxlm-roberta-base (Conneau et al.\
  \ 2020, MIT), which tdsc downloads on first use.\n\n## In each language\n\nMacro-F1\
  \ for people and organisations in the model-labelled test files, without the handles\
  \ that\nopen a reply, from one run. tdsc's `docs/researcher/measurements.md` has\
  \ the method, and the figures\non four sets that people labelled.\n\n| Language\
  \ | This model | The English `default` |\n| --- | --- | --- |\n| English | 0.70\
  \ | 0.70 |\n| French | 0.70 | 0.40 |\n| German | 0.56 | 0.45 |\n| Italian | 0.60\
  \ | 0.41 |\n| Portuguese | 0.67 | 0.36 |\n| Spanish | 0.64 | 0.33 |\n\n## Data and\
  \ terms\n\nThe bundle holds none of these texts: only weights and lists of single\
  \ words. Where no terms are\nstated, they are the publisher's to set. tdsc's `docs/researcher/corpora.md`\
  \ names every collection.\n\n| Source | Used as | Credit | Terms |\n| --- | ---\
  \ | --- | --- |\n| the English data of the `accurate` model | see that model's card\
  \ | see that card | see that card |\n| German tweets of 2018, 2019 and 2021 | model-labelled\
  \ targets | Hellwig et al. 2023; Wiegand et al. 2018; Struss et al. 2019 | CC BY\
  \ 4.0 for 2018; otherwise not known |\n| Spanish tweets from Colombia and Mexico\
  \ | model-labelled targets | the posts' authors and collectors | none stated |\n\
  | French tweets on the elections of 2017 and 2022 | model-labelled targets | Lai\
  \ et al. 2020; 42-AI | MIT for 2022; otherwise none stated |\n| Italian posts of\
  \ 2011 to 2024 | model-labelled targets | Lai et al. 2020; TWITTIR\xD2, by Cignarella\
  \ et al.; the posts' collectors | CC BY-SA 4.0 for TWITTIR\xD2; otherwise none stated\
  \ |\n| Portuguese posts from Brazil and Portugal | model-labelled targets | the\
  \ posts' authors and collectors | none stated |\n| `tdsc/training/contrast*.yaml`\
  \ | invented posts, written and labelled by a language model | tdsc | part of tdsc's\
  \ source |\n\nA language model labelled the files in `model-labelled/`, and nobody\
  \ checked them.\n\n## Limits\n\n- It has 1,000 to 2,000 real training posts in each\
  \ language but English, from a few countries.\n  None is from Austria, Switzerland,\
  \ Belgium or Spain, and none in French is from Canada.\n- It is weakest in German,\
  \ where it gives the label positive less than half as often as it should.\n  So\
  \ a gap between two languages may be the model's own. Audit each language.\n- On\
  \ sets that people labelled, its macro-F1 is between 0.43 and 0.75.\n- One invented\
  \ post in ten, and one in six in German, gets another label than its English version.\n\
  - It knows nothing of who a target is, and misses much sarcasm. It can misread a\
  \ slogan, such as\n  #ToutSaufBell, where the rest of the post takes no side.\n\
  - A name that the recogniser misses stays readable, as do topics, and words such\
  \ as \"elle\" or\n  \"Kanzlerin\" that show a target's gender.\n- Probabilities\
  \ are calibrated on dev data that is mostly English. Do not quote a share as the\
  \ share\n  of people who hold a view.\n"
