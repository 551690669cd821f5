# The accurate model, which teaches the other two. `make accurate` rebuilds it.
extends: [parts/shipped-data.yaml, parts/shipped-second-pass.yaml]
training:
  start_from: build/first-pass/accurate
  encoder_learning_rate: 0.00004
  share_of_start: 0.5  # the result is the mean of the two passes' weights
notes: |
  This is tdsc's `accurate` model. `make accurate` rebuilds it in two passes, from
  `configs/first-pass/accurate.yaml` and `configs/accurate.yaml`. Both learn from the data below.
  It reads the author's stance toward each target, with the names of people, organisations and places
  hidden. It is low-rank adapters for roberta-base (Liu et al. 2019, MIT), which tdsc downloads on
  first use. tdsc's `docs/researcher/measurements.md` has its other figures.

  ## Data and terms

  The bundle holds none of these texts: only weights and lists of single words. Where no terms are
  stated, they are the publisher's to set. The labels of the first three are their publishers' work.

  | Source | Used as | Credit | Terms |
  | --- | --- | --- | --- |
  | P-Stance | stance toward three candidates of 2020 | Li et al. 2021 | MIT |
  | Multi-Target Stance | stance toward four candidates of 2016 | Sobhani, Inkpen and Zhu 2017 | MIT, in the copy used |
  | Election1 | targets in tweets on the UK's 2015 election | Wang, Liakata, Zubiaga and Procter 2017; split by Moore and Rayson | none stated; the text may not be republished |
  | tweets of the US Congress up to September 2020; posts on politics in the US, the UK, Canada, India, Kenya and Nigeria; YouTube and Reddit comments; texts of the sets above, of Bing Liu's on 2012, and of Bestvater and Monroe's on the Women's March | model-labelled targets | the posts' authors, and the collectors in tdsc's `docs/researcher/corpora.md` | MIT for some; otherwise none stated |
  | `tdsc/training/contrast.yaml` | invented posts, written and labelled by a language model | tdsc | part of tdsc's source |
  | VADER's lexicon | words for invented clauses | Hutto and Gilbert 2014 | MIT |

  A language model labelled the files in `model-labelled/`, and nobody checked them.

  ## Limits

  - It reads English only.
  - It knows nothing of who a target is, so it misses praise or blame that takes such knowledge.
  - Only marked names are hidden, and the recogniser finds some more surely than others. A name that
    it misses, or takes for a topic, stays readable.
  - A topic is readable. Training puts each topic on both sides, but where a post is unclear the
    model can still lean toward what its training posts thought of that topic.
  - It misses much sarcasm.
  - Probabilities are calibrated for the mix of labels in its dev data, and lean toward that mix.
    Do not quote a share as the share of people who hold a view.
  - It learned from political posts. Expect less on news, products and other years.
