data:
  train:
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
  dev: []
  dev_share: 0.1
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
  vocabulary_size: 36000
  max_tokens: 128
  parser: en_core_web_sm
model:
  name: blind-lstm
  word_size: 64
  hidden_size: 64
  dropout: 0.25
  word_dropout: 0.05
teacher:
  bundle: build/accurate
  posts:
    $TDSC_DATA/passages/tweeteval/test_text.txt: 10000
    $TDSC_DATA/passages/sentiment140/negative.txt: 14000
    $TDSC_DATA/passages/sentiment140/positive.txt: 14000
    $TDSC_DATA/posts/congress-2020: 40000
    $TDSC_DATA/targeted/election1/train.jsonl: 2500
    $TDSC_DATA/targeted/election1/dev.jsonl: 1000
  labels: build/labels
training:
  start_from: null
  members: 1
  seed: 0
  threads: 1
  epochs: 8
  batch_size: 64
  optimizer: adam
  learning_rate: 0.005
  encoder_learning_rate: 2.0e-05
  learning_rate_decay: 1.0
  schedule: linear
  weight_decay: 0.0
  alpha: 1.0
  balance_classes: false
  average_weights: false
  calibrate: true
notes: "This is the model that ships with tdsc. `make bundle` rebuilds it from `configs/default.yaml`.\n\
  It hides the targets' names before it reads a post.\n\n## Data and terms\n\nThe\
  \ bundle holds none of these texts: only weights and lists of single words. Where\
  \ no terms are\nstated, they are the publisher's to set. The labels of the first\
  \ five are their publishers' work.\n\n| Source | Used as | Credit | Terms |\n| ---\
  \ | --- | --- | --- |\n| Dong | targets in tweets | Dong et al. 2014 | none stated\
  \ |\n| Election1 | targets in tweets on the UK's 2015 election, and model-labelled\
  \ targets in its training tweets | Wang, Liakata, Zubiaga and Procter 2017; split\
  \ by Moore and Rayson | none stated; the text may not be republished |\n| NewsMTSC\
  \ | people in US political news | Hamborg and Donnay 2021 | MIT-style |\n| Mitchell\
  \ | entities in tweets | Mitchell et al. 2013 | none stated |\n| TweetEval's test\
  \ part | passages, and model-labelled targets; so no TweetEval score is valid for\
  \ this model | Rosenthal et al. 2017; Barbieri et al. 2020 | the task's terms; the\
  \ text may not be republished |\n| Sentiment140 | model-labelled targets | Go, Bhayani\
  \ and Huang 2009 | none stated |\n| tweets of the US Congress in 2020 | model-labelled\
  \ targets | the accounts' authors | none stated |\n| `tdsc/training/contrast.yaml`\
  \ | invented posts, written and labelled by a language model | tdsc | part of tdsc's\
  \ source |\n| VADER's lexicon | words for invented clauses | Hutto and Gilbert 2014\
  \ | MIT |\n| `en_core_web_lg` | word vectors | Explosion | MIT |\n\nThe model-labelled\
  \ targets have the probabilities of tdsc's `accurate` recipe, which is\nfine-tuned\
  \ from distilroberta-base (Apache 2.0) on the first four. Nobody checked them.\n\
  \n## Swapping names\n\nEach name takes the liked and then the disliked place in\
  \ 100 invented posts, by\n`python -m benchmarks.reading`. Where its offsets are\
  \ given, the name makes no difference, and\non a watchlist next to none. Left to\
  \ the recogniser, a name is not always found whole, and its\nmean is then over other\
  \ posts.\n\n| Name | Net sentiment, offsets given | Net sentiment, mentions found\
  \ | Found |\n| --- | --- | --- | --- |\n| Joe Biden | -0.037 | -0.040 | 95% |\n\
  | Donald Trump | -0.037 | -0.046 | 100% |\n| Kamala Harris | -0.037 | -0.041 | 100%\
  \ |\n| Obama | -0.037 | -0.048 | 99% |\n| Hillary Clinton | -0.037 | -0.046 | 100%\
  \ |\n| Bernie Sanders | -0.037 | -0.041 | 100% |\n| David Cameron | -0.037 | -0.041\
  \ | 100% |\n| Ed Miliband | -0.037 | -0.046 | 100% |\n| Nicola Sturgeon | -0.037\
  \ | -0.046 | 100% |\n| Nigel Farage | -0.037 | -0.041 | 100% |\n| Narendra Modi\
  \ | -0.037 | -0.046 | 100% |\n| Vladimir Putin | -0.037 | -0.041 | 100% |\n| Democrats\
  \ | -0.037 | -0.038 | 99% |\n| Republicans | -0.037 | -0.038 | 99% |\n| Labour |\
  \ -0.037 | -0.046 | 98% |\n| UKIP | -0.037 | -0.038 | 100% |\n| tories | -0.037\
  \ | -0.073 | 13% |\n| @JoeBiden | -0.037 | -0.041 | 100% |\n\n## Limits\n\n- It\
  \ reads English only, and does not notice other languages.\n- It knows nothing of\
  \ who a target is, so it misses praise or blame that takes such knowledge.\n- Only\
  \ marked names are hidden, and the recogniser finds some more surely than others.\
  \ Mentions\n  in lower case that `topics.json` lists stay readable, and \"dem\"\
  \ and \"libya\" are among those.\n- It misses sarcasm, and idioms made of plain\
  \ words.\n- It takes bad news about a target, such as a death, for dislike.\n- It\
  \ tells two targets apart best in two plain clauses. In a long post it often gives\
  \ them the\n  same label.\n- Probabilities are calibrated for the mix of labels\
  \ in its dev data, and lean toward that mix.\n  Do not quote a share as the share\
  \ of people who hold a view.\n- Each corpus below was also trained on, in its training\
  \ split. Expect less on other topics\n  and years.\n"
