data:
  train:
  - $TDSC_DATA/model-labelled/train.jsonl.gz
  - $TDSC_DATA/model-labelled/train.jsonl.gz
  - $TDSC_DATA/stance/pstance/train.jsonl.gz
  - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
  - $TDSC_DATA/stance/semeval2016_topic/train.jsonl.gz
  - $TDSC_DATA/targeted/election1/train.jsonl
  passages: []
  dev:
  - $TDSC_DATA/model-labelled/dev.jsonl.gz
  - $TDSC_DATA/stance/multitarget2016/dev.jsonl.gz
  - $TDSC_DATA/targeted/election1/dev.jsonl
  dev_share: 0.1
  test:
  - $TDSC_DATA/model-labelled/test.jsonl.gz
  - $TDSC_DATA/stance/pstance/test.jsonl.gz
  - $TDSC_DATA/stance/multitarget2016/test.jsonl.gz
  - $TDSC_DATA/stance/kemlm2020/test.jsonl.gz
  - $TDSC_DATA/stance/semeval2017_topic/test.jsonl.gz
  - $TDSC_DATA/targeted/election1/test.jsonl
  joined_share: 0.02
  invented_posts: 4000
  paired_posts: 300
  languages: null
  targets: configs/watchlists/stance-sets.yaml
features:
  vectors: default
  vocabulary_size: 36000
  max_tokens: 128
  parser: en_core_web_sm
model:
  name: compact-encoder
  encoder: distilbert/distilroberta-base
  feed_forward_size: 1536
  frozen_layers: 2
  dropout: 0.0
teacher: null
training:
  start_from: null
  members: 1
  seed: 0
  threads: 2
  epochs: 1
  batch_size: 32
  optimizer: adam
  learning_rate: 0.0005
  encoder_learning_rate: 0.0001
  learning_rate_decay: 1.0
  schedule: linear
  weight_decay: 0.0
  alpha: 1.0
  balance_classes: false
  average_weights: false
  calibrate: true
  mixed_precision: false
notes: "This is tdsc's `default` model. `make default` rebuilds it from `configs/default.yaml`.\n\
  It reads the author's stance toward each target, with all names hidden. It is pruned\
  \ and\nfine-tuned from distilroberta-base (Hugging Face, Apache 2.0), and rounded\
  \ to int8. tdsc's\n`docs/measurements.md` has its other figures.\n\n## Data and\
  \ terms\n\nThe bundle holds none of these texts: only weights and lists of single\
  \ words. Where no terms are\nstated, they are the publisher's to set. The labels\
  \ of the first four are their publishers' work.\n\n| Source | Used as | Credit |\
  \ Terms |\n| --- | --- | --- | --- |\n| P-Stance | stance toward three candidates\
  \ of 2020 | Li et al. 2021 | MIT |\n| Multi-Target Stance | stance toward four candidates\
  \ of 2016 | Sobhani, Inkpen and Zhu 2017 | MIT, in the copy used |\n| Election1\
  \ | targets in tweets on the UK's 2015 election | Wang, Liakata, Zubiaga and Procter\
  \ 2017; split by Moore and Rayson | none stated; the text may not be republished\
  \ |\n| SemEval-2016, task 4C | sentiment toward topics | Nakov et al. 2016 | MIT,\
  \ in the copy used |\n| tweets of the US Congress up to September 2020, and on elections\
  \ in the US, the UK, India and Nigeria | model-labelled targets | the accounts'\
  \ authors | MIT for those of 2016; otherwise none stated |\n| `tdsc/training/contrast.yaml`\
  \ | invented posts, written and labelled by a language model | tdsc | part of tdsc's\
  \ source |\n| VADER's lexicon | words for invented clauses | Hutto and Gilbert 2014\
  \ | MIT |\n\nA language model labelled the files in `model-labelled/`, and nobody\
  \ checked them.\n\n## Limits\n\n- It reads English only.\n- It knows nothing of\
  \ who a target is, so it misses praise or blame that takes such knowledge.\n- Only\
  \ marked names are hidden, and the recogniser finds some more surely than others.\
  \ Mentions\n  in lower case that `topics.json` lists stay readable.\n- It misses\
  \ most sarcasm.\n- Probabilities are calibrated for the mix of labels in its dev\
  \ data, and lean toward that mix.\n  Do not quote a share as the share of people\
  \ who hold a view.\n- It learned from political posts. Expect less on news, products\
  \ and other years.\n"
