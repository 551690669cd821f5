"""The command that trains the shipped recogniser, scores it on dev data and saves it."""

import json
import sys
from pathlib import Path
from statistics import fmean

import torch

from tdsc.corpora.entities import SPLITS, read_entities
from tdsc.evaluation.entities import entity_scores
from tdsc.features.word_vectors import read_spacy_vectors
from tdsc.training.recogniser.augmentation import proper_nouns_of
from tdsc.training.recogniser.loop import SPACY_PIPELINE, train_recogniser
from tdsc.training.recogniser.tweets import read_training_tweets


def main(data: Path, output: Path) -> None:
    """Train the recogniser on the corpora under `data`, and save it with its dev F1 to `output`."""
    torch.set_num_threads(1)
    vectors = read_spacy_vectors(SPACY_PIPELINE)
    tweets = read_training_tweets(data)
    recogniser = train_recogniser(tweets, vectors, proper_nouns_of(SPACY_PIPELINE))
    dev_f1 = {}
    for corpus in SPLITS:
        texts, gold, _ = zip(*read_entities(data, corpus, "dev"), strict=True)
        dev_f1[corpus] = entity_scores(gold, recogniser(texts))["f1"]
    output.mkdir(parents=True, exist_ok=True)
    recogniser.save(output)
    (output / "dev_f1.json").write_text(json.dumps(dev_f1, indent=2) + "\n")
    print(f"Mean F1 on the dev splits: {fmean(dev_f1.values()):.3f}", file=sys.stderr)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
