# The default model. `make default` rebuilds it.
data:
  train:
    # The model-labelled posts follow tdsc's own definition of stance, and are met twice.
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/model-labelled/train.jsonl.gz
    - $TDSC_DATA/stance/pstance/train.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
    - $TDSC_DATA/stance/semeval2016_topic/train.jsonl.gz
    - $TDSC_DATA/targeted/election1/train.jsonl
  dev:
    - $TDSC_DATA/model-labelled/dev.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/dev.jsonl.gz
    - $TDSC_DATA/targeted/election1/dev.jsonl
  test:
    - $TDSC_DATA/model-labelled/test.jsonl.gz
    - $TDSC_DATA/stance/pstance/test.jsonl.gz
    - $TDSC_DATA/stance/multitarget2016/test.jsonl.gz
    - $TDSC_DATA/stance/kemlm2020/test.jsonl.gz
    - $TDSC_DATA/stance/semeval2017_topic/test.jsonl.gz
    - $TDSC_DATA/targeted/election1/test.jsonl
  targets: configs/watchlists/stance-sets.yaml
  joined_share: 0.02
  invented_posts: 4000
  paired_posts: 300
model:
  name: compact-encoder
  encoder: distilbert/distilroberta-base
  feed_forward_size: 1536
  frozen_layers: 2
  dropout: 0
training:
  members: 1
  threads: 2
  epochs: 1
  batch_size: 32
  schedule: linear
  learning_rate: 0.0005
  encoder_learning_rate: 0.0001
  calibrate: true
notes: |
  This is tdsc's `default` model. `make default` rebuilds it from `configs/default.yaml`.
  It reads the author's stance toward each target, with all names hidden. It is pruned and
  fine-tuned from distilroberta-base (Hugging Face, Apache 2.0), and rounded to int8. tdsc's
  `docs/measurements.md` has its other figures.

  ## Data and terms

  The bundle holds none of these texts: only weights and lists of single words. Where no terms are
  stated, they are the publisher's to set. The labels of the first four are their publishers' work.

  | Source | Used as | Credit | Terms |
  | --- | --- | --- | --- |
  | P-Stance | stance toward three candidates of 2020 | Li et al. 2021 | MIT |
  | Multi-Target Stance | stance toward four candidates of 2016 | Sobhani, Inkpen and Zhu 2017 | MIT, in the copy used |
  | Election1 | targets in tweets on the UK's 2015 election | Wang, Liakata, Zubiaga and Procter 2017; split by Moore and Rayson | none stated; the text may not be republished |
  | SemEval-2016, task 4C | sentiment toward topics | Nakov et al. 2016 | MIT, in the copy used |
  | tweets of the US Congress up to September 2020, and on elections in the US, the UK, India and Nigeria | model-labelled targets | the accounts' authors | MIT for those of 2016; otherwise none stated |
  | `tdsc/training/contrast.yaml` | invented posts, written and labelled by a language model | tdsc | part of tdsc's source |
  | VADER's lexicon | words for invented clauses | Hutto and Gilbert 2014 | MIT |

  A language model labelled the files in `model-labelled/`, and nobody checked them.

  ## Limits

  - It reads English only.
  - It knows nothing of who a target is, so it misses praise or blame that takes such knowledge.
  - Only marked names are hidden, and the recogniser finds some more surely than others. Mentions
    in lower case that `topics.json` lists stay readable.
  - It misses most sarcasm.
  - A topic or a place often takes the mood of the words around it.
  - Probabilities are calibrated for the mix of labels in its dev data, and lean toward that mix.
    Do not quote a share as the share of people who hold a view.
  - It learned from political posts. Expect less on news, products and other years.
