data:
  train:
  - $TDSC_DATA/model-labelled/train.jsonl.gz
  - $TDSC_DATA/model-labelled/train-2.jsonl.gz
  - $TDSC_DATA/stance/pstance/train.jsonl.gz
  - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
  - $TDSC_DATA/targeted/election1/train.jsonl
  passages: []
  dev:
  - $TDSC_DATA/model-labelled/dev.jsonl.gz
  - $TDSC_DATA/model-labelled/dev-2.jsonl.gz
  - $TDSC_DATA/stance/pstance/dev.jsonl.gz
  - $TDSC_DATA/stance/multitarget2016/dev.jsonl.gz
  - $TDSC_DATA/targeted/election1/dev.jsonl
  dev_share: 0.1
  test:
  - $TDSC_DATA/model-labelled/test.jsonl.gz
  - $TDSC_DATA/model-labelled/test-2.jsonl.gz
  - $TDSC_DATA/stance/pstance/test.jsonl.gz
  - $TDSC_DATA/stance/multitarget2016/test.jsonl.gz
  - $TDSC_DATA/stance/kemlm2020/test.jsonl.gz
  - $TDSC_DATA/stance/semeval2017_topic/test.jsonl.gz
  - $TDSC_DATA/targeted/election1/test.jsonl
  offset_files:
  - $TDSC_DATA/stance/multitarget2016/train.jsonl.gz
  - $TDSC_DATA/targeted/election1/train.jsonl
  joined_share: 0.02
  invented_posts: 1500
  paired_posts: 300
  invented_topic_posts: 4000
  swapped_topics: 0.4
  retention: false
  languages: null
  targets: configs/watchlists/stance-sets.yaml
features:
  vectors: default
  vocabulary_size: 36000
  max_tokens: 128
  parser: en_core_web_sm
  parse_cache: null
model:
  name: compact-encoder
  encoder: distilbert/distilroberta-base
  feed_forward_size: 1536
  frozen_layers: 2
  dropout: 0.0
teacher:
  bundle: accurate
  posts:
    $TDSC_DATA/posts/congress-2020/2020-01.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-02.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-03.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-04.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-05.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-06.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-07.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-08.csv.gz: 1500
    $TDSC_DATA/posts/congress-2020/2020-09.csv.gz: 1500
    $TDSC_DATA/posts/us2016.jsonl.gz: 5000
    $TDSC_DATA/posts/youtube_debate2024.jsonl.gz: 6000
    $TDSC_DATA/posts/reddit_us.jsonl.gz: 3500
    $TDSC_DATA/posts/brexit2016_2019.jsonl.gz: 4000
    $TDSC_DATA/posts/india2014.jsonl.gz: 500
    $TDSC_DATA/posts/india2019_rahul.jsonl.gz: 2000
    $TDSC_DATA/posts/india2023.jsonl.gz: 1500
    $TDSC_DATA/stance/pstance/train.jsonl.gz: 6000
  labels: build/labels
training:
  start_from: build/first-pass/default
  members: 1
  seed: 1
  threads: 2
  epochs: 1
  batch_size: 32
  optimizer: adam
  learning_rate: 0.0003
  encoder_learning_rate: 7.0e-05
  learning_rate_decay: 1.0
  schedule: linear
  weight_decay: 0.0
  alpha: 1.0
  balance_classes: false
  average_weights: false
  calibrate: true
  mixed_precision: true
notes: "This is tdsc's `default` model. `make default` rebuilds it in two passes,\
  \ from\n`configs/first-pass/default.yaml` and `configs/default.yaml`. Both learn\
  \ from the data below.\nIt reads the author's stance toward each target, with the\
  \ names of people, organisations and places\nhidden. It is pruned and fine-tuned\
  \ from distilroberta-base (Hugging Face, Apache 2.0), and rounded\nto int8. tdsc's\
  \ `docs/researcher/measurements.md` has its other figures.\n\n## Data and terms\n\
  \nThe bundle holds none of these texts: only weights and lists of single words.\
  \ Where no terms are\nstated, they are the publisher's to set. The labels of the\
  \ first three are their publishers' work.\n\n| Source | Used as | Credit | Terms\
  \ |\n| --- | --- | --- | --- |\n| P-Stance | stance toward three candidates of 2020\
  \ | Li et al. 2021 | MIT |\n| Multi-Target Stance | stance toward four candidates\
  \ of 2016 | Sobhani, Inkpen and Zhu 2017 | MIT, in the copy used |\n| Election1\
  \ | targets in tweets on the UK's 2015 election | Wang, Liakata, Zubiaga and Procter\
  \ 2017; split by Moore and Rayson | none stated; the text may not be republished\
  \ |\n| tweets of the US Congress up to September 2020; posts on politics in the\
  \ US, the UK, Canada, India, Kenya and Nigeria; YouTube and Reddit comments; texts\
  \ of the sets above, of Bing Liu's on 2012, and of Bestvater and Monroe's on the\
  \ Women's March | model-labelled targets | the posts' authors, and the collectors\
  \ in tdsc's `docs/researcher/corpora.md` | MIT for some; otherwise none stated |\n\
  | `tdsc/training/contrast.yaml` | invented posts, written and labelled by a language\
  \ model | tdsc | part of tdsc's source |\n| VADER's lexicon | words for invented\
  \ clauses | Hutto and Gilbert 2014 | MIT |\n\nA language model labelled the files\
  \ in `model-labelled/`. The other model-labelled targets have\nthe probabilities\
  \ of tdsc's `accurate` model, which builds on roberta-base (MIT). Nobody checked\
  \ either.\n\n## Limits\n\n- It reads English only.\n- It knows nothing of who a\
  \ target is, so it misses praise or blame that takes such knowledge.\n- Only marked\
  \ names are hidden, and the recogniser finds some more surely than others. A name\
  \ that\n  it misses, or takes for a topic, stays readable.\n- A topic is readable.\
  \ Training puts each topic on both sides, but where a post is unclear the\n  model\
  \ can still lean toward what its training posts thought of that topic.\n- It misses\
  \ most sarcasm.\n- Probabilities are calibrated for the mix of labels in its dev\
  \ data, and lean toward that mix.\n  Do not quote a share as the share of people\
  \ who hold a view.\n- It learned from political posts. Expect less on news, products\
  \ and other years.\n"
