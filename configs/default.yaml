# The shipped model. `make bundle` rebuilds it. Every setting was chosen on the dev split.
data:
  train:
    # Dong is a quarter of the examples. Listed three times, it is half of them.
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
  test:
    - $TDSC_DATA/targeted/dong/test.raw
    - $TDSC_DATA/targeted/election1/test.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_rw.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_mt.jsonl
    - $TDSC_DATA/targeted/mitchell/test.txt
features:
  vectors: en_core_web_lg
model:
  input_dropout: 0.3
  output_dropout: 0.3
training:
  members: 6
  epochs: 12
  batch_size: 32
  learning_rate: 0.002
  learning_rate_decay: 0.85
notes: |
  This is the model that ships with tdsc. `make bundle` rebuilds it from `configs/default.yaml`.

  ## Data and terms

  The labels are the work of these publishers. The bundle holds none of their texts: only weights
  and a list of single words. Where no terms are stated, they are the publisher's to set.

  | Corpus | Used as | Credit | Terms |
  | --- | --- | --- | --- |
  | Dong | targets in tweets | Dong et al. 2014 | none stated |
  | Election1 | targets in tweets on the UK's 2015 election | Wang, Liakata, Zubiaga and Procter 2017; split by Moore and Rayson | none stated; the text may not be republished |
  | NewsMTSC | people in US political news | Hamborg and Donnay 2021 | MIT-style |
  | Mitchell | entities in tweets | Mitchell et al. 2013 | none stated |
  | Sanders | passages | Sanders 2011 | none stated |
  | TweetEval's test part | passages, so no TweetEval score is valid for this model | Rosenthal et al. 2017; Barbieri et al. 2020 | the task's terms; the text may not be republished |
  | `en_core_web_lg` | word vectors, as a stand-in for the paper's GloVe Twitter | Explosion | MIT |

  ## Limits

  - It reads English only, and does not notice other languages.
  - It reads the target's name, and has learned who was liked in the training data. The same
    sentence can score differently for two names. In Dong, the name alone predicts 57% of the
    test labels, so that score flatters it.
  - In a post that praises one target and attacks another, it often gives both the same label.
  - It misses sarcasm, and idioms made of plain words: it reads "let us down" as positive.
  - It takes bad news about a target, such as a death, for dislike.
  - Probabilities are not calibrated, and lean toward the mix of labels in training. Compare
    targets, groups and days; do not quote a share as the share of people who hold a view.
  - Each corpus below was also trained on, in its training split. Expect less on other topics
    and years.
