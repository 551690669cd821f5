"""Scores on corpora of tweets that a model has never seen.

    python -m benchmarks.unseen BUNDLE                  on corpora that no recipe trains on
    python -m benchmarks.unseen CONFIG [key=value...]   trains it without the UK's election

A corpus that is left out is scored on its training split, so designs are compared without test
data. A config's teacher is dropped, as it has seen every corpus.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import correlation, fmean
from tempfile import TemporaryDirectory

import torch

from tdsc.bundle.save_and_load import load_bundle
from tdsc.config import TrainConfig, load_config
from tdsc.corpora.formats import read_examples
from tdsc.corpora.paths import locate
from tdsc.evaluation.eval_set import EvalSet
from tdsc.mentions.target_names import target_name
from tdsc.records import LABELS, Example
from tdsc.storage import storage_path
from tdsc.text import find_name
from tdsc.training.member import MemberTraining
from tdsc.training.run import train_bundle

UNSEEN = "dong/test.raw", "newsmtsc/devtest_rw.jsonl", "mitchell/test.txt"
LEFT_OUT = "election1/train.jsonl"
LEAST_MENTIONS = 50


def sanders():
    """Each tweet is labelled for one of four companies. Those that name theirs are kept."""
    with locate("$TDSC_DATA/passages/sanders/full-corpus.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["Sentiment"] in LABELS]
    return [
        Example(row["TweetText"], tuple(spans), LABELS.index(row["Sentiment"]))
        for row in rows
        if (spans := find_name(row["TweetText"], row["Topic"]))
    ]


def report(corpus, ensemble, examples):
    eval_set = EvalSet.of(examples, ensemble.featuriser)
    probabilities = ensemble.member_probabilities(eval_set.windows).mean(axis=0)
    nets = defaultdict(list)
    for (text, spans, label, _), mean in zip(examples, eval_set.means(probabilities), strict=True):
        nets[target_name(text[slice(*spans[0])])].append((label - 1, int(mean.argmax()) - 1))
    means = [
        [*map(fmean, zip(*own, strict=True))] for own in nets.values() if len(own) >= LEAST_MENTIONS
    ]
    agreement = f"{correlation(*zip(*means, strict=True)):.2f}" if len(means) > 2 else "too few"
    macro_f1 = eval_set.scores(probabilities)["macro_f1"]
    print(
        f"| {corpus} | {len(examples):,} | {macro_f1:.3f} | {len(means)} | {agreement} |",
        flush=True,
    )


def trained_without(corpus, config):
    def train_members(training_data, folder):
        for member in range(config.training.members):
            MemberTraining(training_data, member, folder).run()

    train = [name for name in config.data.train if f"/{corpus}/" not in name]
    offset_files = [name for name in config.data.offset_files if name in train]
    dev = [name for name in config.data.dev if f"/{corpus}/" not in name]
    data = config.data.model_copy(
        update={"train": train, "offset_files": offset_files, "dev": dev, "test": []}
    )
    config = config.model_copy(update={"data": data, "teacher": None})
    with TemporaryDirectory() as folder:
        return train_bundle(config, storage_path(f"{folder}/bundle"), train_members).ensemble


def main(source, *overrides):
    torch.set_flush_denormal(True)
    print("| Corpus | Examples | Macro-F1 | Frequent targets | Correlation |")
    if source.endswith(".yaml"):
        config = load_config(TrainConfig, Path(source), overrides)
        ensemble, files = trained_without(Path(LEFT_OUT).parent.name, config), [LEFT_OUT]
    else:
        ensemble, files = load_bundle(source).ensemble, UNSEEN
        report("sanders", ensemble, sanders())
    for file in files:
        report(
            Path(file).parent.name, ensemble, read_examples(locate(f"$TDSC_DATA/targeted/{file}"))
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
