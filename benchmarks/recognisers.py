"""How many names recognisers find, in three tweet corpora and in election posts of six languages.

    OMP_NUM_THREADS=1 python benchmarks/recognisers.py $TDSC_DATA default multilingual

Each recogniser is scored on the mentions that tdsc makes of its entities, with no watchlist.

The first table has the entity F1 on the test splits of the tweet corpora, without the handles, and
the tweets read in a second of one core's time.

The second is of the model-labelled test files. It has the shares of the people and of the
organisations that a mention overlaps, and in brackets that one matches exactly. They are given
without handles, which a rule finds, and then with them. "As actors" is the share of both, without
handles, that are found and taken for a person or a group, so that a model hides their names.
Precision is the share of the mentions, handles aside, that overlap or match a labelled target.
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

ELECTION_FILES = ("test", "test-2", "es/test", "fr/test", "de/test", "it/test", "pt/test")
ACTORS = ("person", "organization")
ELECTION_COLUMNS = (
    "people",
    "organisations",
    "people with handles",
    "organisations with handles",
    "as actors",
    "precision",
)


def overlapped_and_matched(pairs):
    """Each pair is a span, and the other spans of its post."""
    overlapped = fmean(
        any(other.start < span.end and span.start < other.end for other in others)
        for span, others in pairs
    )
    matched = fmean(any(other[:2] == span[:2] for other in others) for span, others in pairs)
    return f"{overlapped:.1%} ({matched:.1%})"


def election_scores(recogniser, posts):
    found = find_mentions([post.text for post in posts], recogniser)
    names, handles, mentions = [], [], []
    for post, own in zip(posts, found, strict=True):
        for name in post.entities:
            (handles if post.text[name.start] == "@" else names).append((name, own))
        mentions += [(mention, post.entities) for mention in own if mention.target_type != "handle"]
    for pairs in names, names + handles:
        for actor in ACTORS:
            yield overlapped_and_matched([(name, own) for name, own in pairs if name.type == actor])
    yield overlapped_and_matched(
        [
            (name, [mention for mention in own if mention.kind == "actor"])
            for name, own in names
            if name.type in ACTORS
        ]
    )
    yield overlapped_and_matched(mentions)


def corpus_scores(recogniser, corpora):
    started = time.process_time()
    for tweets in corpora:
        names_found = (
            [Entity(start, end, kind) for start, end, _, kind, _ in found if kind != "handle"]
            for found in find_mentions([tweet.text for tweet in tweets], recogniser)
        )
        yield f"{entity_scores((tweet.entities for tweet in tweets), names_found)['f1']:.3f}"
    yield f"{sum(map(len, corpora)) / (time.process_time() - started):,.0f}"


def main(data: str, *names: str) -> None:
    corpora = [read_entities(Path(data), corpus, "test") for corpus in SPLITS]
    print("recogniser", *SPLITS, "tweets/s", sep=" | ")
    for name in names:
        print(name, *corpus_scores(load_recogniser(name), corpora), sep=" | ")
    print("\nrecogniser", "file", *ELECTION_COLUMNS, sep=" | ")
    for name in names:
        for file in ELECTION_FILES:
            posts = read_political_names(Path(data), file, with_handles=True)
            print(name, file, *election_scores(load_recogniser(name), posts), sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
