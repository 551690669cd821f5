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

  ## In each language

  Macro-F1 for people and organisations in the model-labelled test files, without the handles that
  open a reply, from one run. tdsc's `docs/researcher/measurements.md` has the method, and the figures
  on four sets that people labelled.

  | Language | This model | The English `default` |
  | --- | --- | --- |
  | English | 0.70 | 0.70 |
  | French | 0.70 | 0.40 |
  | German | 0.56 | 0.45 |
  | Italian | 0.60 | 0.41 |
  | Portuguese | 0.67 | 0.36 |
  | Spanish | 0.64 | 0.33 |

  ## Data and terms

  The bundle holds none of these texts: only weights and lists of single words. Where no terms are
  stated, they are the publisher's to set. tdsc's `docs/researcher/corpora.md` names every collection.

  | Source | Used as | Credit | Terms |
  | --- | --- | --- | --- |
  | the English data of the `accurate` model | see that model's card | see that card | see that card |
  | German tweets of 2018, 2019 and 2021 | model-labelled targets | Hellwig et al. 2023; Wiegand et al. 2018; Struss et al. 2019 | CC BY 4.0 for 2018; otherwise not known |
  | Spanish tweets from Colombia and Mexico | model-labelled targets | the posts' authors and collectors | none stated |
  | French tweets on the elections of 2017 and 2022 | model-labelled targets | Lai et al. 2020; 42-AI | MIT for 2022; otherwise none stated |
  | Italian posts of 2011 to 2024 | model-labelled targets | Lai et al. 2020; TWITTIRÒ, by Cignarella et al.; the posts' collectors | CC BY-SA 4.0 for TWITTIRÒ; otherwise none stated |
  | Portuguese posts from Brazil and Portugal | model-labelled targets | the posts' authors and collectors | none stated |
  | `tdsc/training/contrast*.yaml` | invented posts, written and labelled by a language model | tdsc | part of tdsc's source |

  A language model labelled the files in `model-labelled/`, and nobody checked them.

  ## Limits

  - It has 1,000 to 2,000 real training posts in each language but English, from a few countries.
    None is from Austria, Switzerland, Belgium or Spain, and none in French is from Canada.
  - It is weakest in German, where it gives the label positive less than half as often as it should.
    So a gap between two languages may be the model's own. Audit each language.
  - On sets that people labelled, its macro-F1 is between 0.43 and 0.75.
  - One invented post in ten, and one in six in German, gets another label than its English version.
  - It knows nothing of who a target is, and misses much sarcasm. It can misread a slogan, such as
    #ToutSaufBell, where the rest of the post takes no side.
  - A name that the recogniser misses stays readable, as do topics, and words such as "elle" or
    "Kanzlerin" that show a target's gender.
  - Probabilities are calibrated on dev data that is mostly English. Do not quote a share as the share
    of people who hold a view.
