"""How well does a model read stance in each language, beside the English model and the majority?

    python -m benchmarks.multilingual [BUNDLE] [test|dev]

It needs the corpora under $TDSC_DATA. Other names in a post are hidden, as in `tdsc score`.
"""

import gzip
import json
import logging
import os
import sys
from pathlib import Path

import torch

from benchmarks.stance import macro_f1, scored, scored_model_labelled
from tdsc.api.model import Model
from tdsc.bundle.save_and_load import load_bundle
from tdsc.corpora.paths import locate
from tdsc.mentions.alias_lookup import AliasLookup
from tdsc.records import LABELS, Example
from tdsc.scoring.run_settings import read_watchlist
from tdsc.storage import storage_path
from tests.contrast.translated import agreement_with_english, labels_by_language, share_right

FILES = {code: f"{code}/{{}}" for code in ("de", "es", "fr", "it", "pt")} | {"en": "{}"}
BY_PEOPLE = (
    "de_nrw2022/test",
    "de_election2025/test",
    "fr_election2017/test",
    "es_stompol2015/train",
)
TARGETS = (
    Path(__file__).parents[1] / "configs" / "watchlists" / "stance-sets-in-other-languages.yaml"
)


def labelled_by_people(name):
    """Return a set's examples that name their target, and the number of all its rows.

    de_election2025 has replies without the handle that opens them, so that is put back.
    """
    aliases = AliasLookup(read_watchlist(storage_path(TARGETS)), TARGETS.name)
    with gzip.open(locate(f"$TDSC_DATA/stance/{name}.jsonl.gz"), "rt") as lines:
        rows = list(map(json.loads, lines))
    examples = []
    for row in rows:
        text = row["text"]
        if name.startswith("de_election2025"):
            text, spans = f"@addressee {text}", [(0, len("@addressee"))]
        elif "start" in row:
            spans = [(row["start"], row["end"])]
        else:
            spans = aliases.find(text, row["target"])
        if spans and row["target"] != "UNKNOWN":
            examples.append(Example(text, tuple(spans), LABELS.index(row["label"]), "actor"))
    return examples, len(rows)


def print_row(name, ours, english):
    majority = ours.assign(predicted=ours["gold"].mode()[0])
    scores = " | ".join(f"{macro_f1(rows):.3f}" for rows in (majority, english, ours))
    print(f"| {name} | {len(ours):,} | {scores} |", flush=True)


def main(name="multilingual", split="test"):
    logging.disable(logging.WARNING)
    torch.set_num_threads(1)
    bundle = load_bundle(name)
    ensembles = bundle.ensemble, load_bundle("default").ensemble
    for ensemble in ensembles:
        ensemble.threads = os.cpu_count()
    print(f"| Macro-F1 | Examples | Majority class | `default` | `{bundle.name}` |")
    print("| --- | --- | --- | --- | --- |")
    for code, file in FILES.items():
        both = (scored_model_labelled(ensemble, file.format(split)) for ensemble in ensembles)
        print_row(code, *(rows[rows["kind"] == "actor"] for rows in both))
    if split == "test":
        for file in BY_PEOPLE:
            examples, rows = labelled_by_people(file)
            both = (scored(ensemble, examples) for ensemble in ensembles)
            print_row(f"{file.partition('/')[0]}, of {rows:,} rows", *both)
    labels = labels_by_language(Model(bundle, None))
    print("\n| Invented posts in | Right | Same label as in English |\n| --- | --- | --- |")
    for code in labels:
        right, same = share_right(labels, code), agreement_with_english(labels, code)
        print(f"| {code} | {right:.0%} | {same:.0%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
