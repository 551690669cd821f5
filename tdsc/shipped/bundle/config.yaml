data:
  train:
  - $TDSC_DATA/targeted/dong/train.raw
  - $TDSC_DATA/targeted/dong/train.raw
  - $TDSC_DATA/targeted/dong/train.raw
  - $TDSC_DATA/targeted/election1/train.jsonl
  - $TDSC_DATA/targeted/election1/dev.jsonl
  - $TDSC_DATA/targeted/newsmtsc/train.jsonl
  - $TDSC_DATA/targeted/mitchell/train.txt
  passages:
  - $TDSC_DATA/passages/sanders/full-corpus.csv
  - $TDSC_DATA/passages/tweeteval/test_text.txt
  dev: []
  dev_share: 0.1
  test:
  - $TDSC_DATA/targeted/dong/test.raw
  - $TDSC_DATA/targeted/election1/test.jsonl
  - $TDSC_DATA/targeted/newsmtsc/devtest_rw.jsonl
  - $TDSC_DATA/targeted/newsmtsc/devtest_mt.jsonl
  - $TDSC_DATA/targeted/mitchell/test.txt
features:
  vectors: en_core_web_lg
  vocabulary_size: 36000
  max_tokens: 128
model:
  name: mttdsc
  hidden_size: 64
  include_target: true
  input_dropout: 0.3
  recurrent_dropout: 0.2
  output_dropout: 0.3
training:
  members: 6
  seed: 0
  epochs: 12
  batch_size: 32
  learning_rate: 0.002
  learning_rate_decay: 0.85
  alpha: 1.0
notes: "This is the model that ships with tdsc. `make bundle` rebuilds it from `configs/default.yaml`.\n\
  \n## Data and terms\n\nThe labels are the work of these publishers. The bundle holds\
  \ none of their texts: only weights\nand a list of single words. Where no terms\
  \ are stated, they are the publisher's to set.\n\n| Corpus | Used as | Credit |\
  \ Terms |\n| --- | --- | --- | --- |\n| Dong | targets in tweets | Dong et al. 2014\
  \ | none stated |\n| Election1 | targets in tweets on the UK's 2015 election | Wang,\
  \ Liakata, Zubiaga and Procter 2017; split by Moore and Rayson | none stated; the\
  \ text may not be republished |\n| NewsMTSC | people in US political news | Hamborg\
  \ and Donnay 2021 | MIT-style |\n| Mitchell | entities in tweets | Mitchell et al.\
  \ 2013 | none stated |\n| Sanders | passages | Sanders 2011 | none stated |\n| TweetEval's\
  \ test part | passages, so no TweetEval score is valid for this model | Rosenthal\
  \ et al. 2017; Barbieri et al. 2020 | the task's terms; the text may not be republished\
  \ |\n| `en_core_web_lg` | word vectors, as a stand-in for the paper's GloVe Twitter\
  \ | Explosion | MIT |\n\n## Limits\n\n- It reads English only, and does not notice\
  \ other languages.\n- It reads the target's name, and has learned who was liked\
  \ in the training data. The same\n  sentence can score differently for two names.\
  \ In Dong, the name alone predicts 57% of the\n  test labels, so that score flatters\
  \ it.\n- In a post that praises one target and attacks another, it often gives both\
  \ the same label.\n- It misses sarcasm, and takes bad news about a target, such\
  \ as a death, for dislike.\n- Probabilities are not calibrated, and lean toward\
  \ the mix of labels in training. Compare\n  targets, groups and days; do not quote\
  \ a share as the share of people who hold a view.\n- Each corpus below was also\
  \ trained on, in its training split. Expect less on other topics\n  and years.\n"
