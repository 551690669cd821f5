# The shipped model. `make bundle` rebuilds it. Every setting was chosen on dev data.
data:
  train:
    # The two larger corpora of tweets weigh twice.
    - $TDSC_DATA/targeted/dong/train.raw
    - $TDSC_DATA/targeted/dong/train.raw
    - $TDSC_DATA/targeted/election1/train.jsonl
    - $TDSC_DATA/targeted/election1/train.jsonl
    - $TDSC_DATA/targeted/election1/dev.jsonl
    - $TDSC_DATA/targeted/election1/dev.jsonl
    - $TDSC_DATA/targeted/newsmtsc/train.jsonl
    - $TDSC_DATA/targeted/mitchell/train.txt
  passages:
    - $TDSC_DATA/passages/tweeteval/test_text.txt
  test:
    - $TDSC_DATA/targeted/dong/test.raw
    - $TDSC_DATA/targeted/election1/test.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_rw.jsonl
    - $TDSC_DATA/targeted/newsmtsc/devtest_mt.jsonl
    - $TDSC_DATA/targeted/mitchell/test.txt
  joined_share: 0.2
  invented_posts: 16000
  paired_posts: 8000
features:
  vectors: en_core_web_lg
model:
  name: blind-lstm
  word_size: 64
  hidden_size: 64
  dropout: 0.25
training:
  members: 1
  epochs: 8
  batch_size: 64
  schedule: linear
  learning_rate: 0.005
  calibrate: true
teacher:
  bundle: build/accurate
  labels: build/labels
  posts:
    $TDSC_DATA/passages/tweeteval/test_text.txt: 10000
    $TDSC_DATA/passages/sentiment140/negative.txt: 14000
    $TDSC_DATA/passages/sentiment140/positive.txt: 14000
    $TDSC_DATA/posts/congress-2020: 40000
    $TDSC_DATA/targeted/election1/train.jsonl: 2500
    $TDSC_DATA/targeted/election1/dev.jsonl: 1000
notes: |
  This is the model that ships with tdsc. `make bundle` rebuilds it from `configs/default.yaml`.
  It hides the targets' names before it reads a post.

  ## Data and terms

  The bundle holds none of these texts: only weights and lists of single words. Where no terms are
  stated, they are the publisher's to set. The labels of the first five are their publishers' work.

  | Source | Used as | Credit | Terms |
  | --- | --- | --- | --- |
  | Dong | targets in tweets | Dong et al. 2014 | none stated |
  | Election1 | targets in tweets on the UK's 2015 election, and model-labelled targets in its training tweets | Wang, Liakata, Zubiaga and Procter 2017; split by Moore and Rayson | none stated; the text may not be republished |
  | NewsMTSC | people in US political news | Hamborg and Donnay 2021 | MIT-style |
  | Mitchell | entities in tweets | Mitchell et al. 2013 | none stated |
  | TweetEval's test part | passages, and model-labelled targets; so no TweetEval score is valid for this model | Rosenthal et al. 2017; Barbieri et al. 2020 | the task's terms; the text may not be republished |
  | Sentiment140 | model-labelled targets | Go, Bhayani and Huang 2009 | none stated |
  | tweets of the US Congress in 2020 | model-labelled targets | the accounts' authors | none stated |
  | `tdsc/training/contrast.yaml` | invented posts, written and labelled by a language model | tdsc | part of tdsc's source |
  | VADER's lexicon | words for invented clauses | Hutto and Gilbert 2014 | MIT |
  | `en_core_web_lg` | word vectors | Explosion | MIT |

  The model-labelled targets have the probabilities of tdsc's `accurate` recipe, which is
  fine-tuned from distilroberta-base (Apache 2.0) on the first four. Nobody checked them.

  ## Swapping names

  Each name takes the liked and then the disliked place in 100 invented posts, by
  `python -m benchmarks.reading`. Where its offsets are given, the name makes no difference, and
  on a watchlist next to none. Left to the recogniser, a name is not always found whole, and its
  mean is then over other posts.

  | Name | Net sentiment, offsets given | Net sentiment, mentions found | Found |
  | --- | --- | --- | --- |
  | Joe Biden | -0.037 | -0.040 | 95% |
  | Donald Trump | -0.037 | -0.046 | 100% |
  | Kamala Harris | -0.037 | -0.041 | 100% |
  | Obama | -0.037 | -0.048 | 99% |
  | Hillary Clinton | -0.037 | -0.046 | 100% |
  | Bernie Sanders | -0.037 | -0.041 | 100% |
  | David Cameron | -0.037 | -0.041 | 100% |
  | Ed Miliband | -0.037 | -0.046 | 100% |
  | Nicola Sturgeon | -0.037 | -0.046 | 100% |
  | Nigel Farage | -0.037 | -0.041 | 100% |
  | Narendra Modi | -0.037 | -0.046 | 100% |
  | Vladimir Putin | -0.037 | -0.041 | 100% |
  | Democrats | -0.037 | -0.038 | 99% |
  | Republicans | -0.037 | -0.038 | 99% |
  | Labour | -0.037 | -0.046 | 98% |
  | UKIP | -0.037 | -0.038 | 100% |
  | tories | -0.037 | -0.073 | 13% |
  | @JoeBiden | -0.037 | -0.041 | 100% |

  ## Limits

  - It reads English only, and does not notice other languages.
  - It knows nothing of who a target is, so it misses praise or blame that takes such knowledge.
  - Only marked names are hidden, and the recogniser finds some more surely than others. Mentions
    in lower case that `topics.json` lists stay readable, and "dem" and "libya" are among those.
  - It misses sarcasm, and idioms made of plain words.
  - It takes bad news about a target, such as a death, for dislike.
  - It tells two targets apart best in two plain clauses. In a long post it often gives them the
    same label.
  - Probabilities are calibrated for the mix of labels in its dev data, and lean toward that mix.
    Do not quote a share as the share of people who hold a view.
  - Each corpus below was also trained on, in its training split. Expect less on other topics
    and years.
