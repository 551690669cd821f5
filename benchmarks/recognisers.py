"""Entity F1 and speed of recognisers on the test splits of three tweet corpora, on one core.

    OMP_NUM_THREADS=1 python benchmarks/recognisers.py $TDSC_DATA default spacy:en_core_web_sm

Each recogniser is scored on the mentions that tdsc makes of its entities, without the handles.
Last come the shares of the people and of the organisations in the model-labelled election posts
that a mention overlaps, and in brackets that one matches exactly.
"""

import sys
import time
from pathlib import Path
from statistics import fmean

from tdsc.corpora.entities import SPLITS, read_entities, read_political_names
from tdsc.evaluation.entities import entity_scores
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import load_recogniser
from tdsc.records import Entity


def political_names_found(recogniser, posts):
    found = find_mentions([post.text for post in posts], recogniser)
    for kind in ("person", "organization"):
        pairs = [(x, own) for post, own in zip(posts, found, strict=True) for x in post.entities]
        pairs = [(name, own) for name, own in pairs if name.type == kind]
        touched = fmean(
            any(x.start < name.end and name.start < x.end for x in own) for name, own in pairs
        )
        exact = fmean(any(x[:2] == name[:2] for x in own) for name, own in pairs)
        yield f"{touched:.0%} ({exact:.0%})"


def main(data: str, *names: str) -> None:
    corpora = {corpus: read_entities(Path(data), corpus, "test") for corpus in SPLITS}
    print("recogniser", *corpora, "tweets/s", "people", "organisations", sep=" | ")
    for name in names:
        recogniser, scores = load_recogniser(name), []
        started = time.monotonic()
        for tweets in corpora.values():
            names_found = (
                [Entity(start, end, kind) for start, end, _, kind, _ in found if kind != "handle"]
                for found in find_mentions([tweet.text for tweet in tweets], recogniser)
            )
            scores.append(entity_scores((tweet.entities for tweet in tweets), names_found)["f1"])
        speed = sum(map(len, corpora.values())) / (time.monotonic() - started)
        political = political_names_found(recogniser, read_political_names(Path(data), "test"))
        print(name, *(f"{f1:.3f}" for f1 in scores), f"{speed:,.0f}", *political, sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
