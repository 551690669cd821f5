"""Scores spaCy pipelines on Tweebank's test trees, over its tokens and a whole tweet at a time.

    python -m benchmarks.papers.attachment en_core_web_sm en_core_web_trf

spaCy's English trees follow other rules than Tweebank's Universal Dependencies, so labels are not
compared, and no pipeline can come near 100.
"""

import argparse

import numpy as np

from benchmarks.papers.runs import PARSES
from tdsc.corpora.paths import locate
from tdsc.features.dependency_trees import HEAD, Parser

FORM, PART_OF_SPEECH, GOLD_HEAD = 1, 3, 6

Tweet = list[list[str]]


def read_tweets(conllu: str) -> list[Tweet]:
    blocks = (block.split("\n") for block in conllu.strip().split("\n\n"))
    rows = ([line.split("\t") for line in block] for block in blocks)
    return [[row for row in own if row[0].isdigit()] for own in rows]


def attachment(tweets: list[Tweet], heads: list[list[int]]) -> dict[str, float]:
    """The share of words, punctuation aside, whose edge is found. A root is its own head."""
    found = []
    for tweet, own in zip(tweets, heads, strict=True):
        for word, row in enumerate(tweet):
            gold = int(row[GOLD_HEAD]) - 1 if row[GOLD_HEAD] != "0" else word
            if row[PART_OF_SPEECH] != "PUNCT":
                found.append((own[word] == gold, own[word] == gold or own[gold] == word))
    return dict(zip(("directed", "undirected"), np.mean(found, axis=0).tolist(), strict=True))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("pipelines", nargs="+")
    pipelines = arguments.parse_args().pipelines
    tweets = read_tweets(locate("$TDSC_DATA/syntax/tweebank/test.conllu").read_text("utf-8"))
    texts = [tuple(f"{row[FORM]} " for row in tweet) for tweet in tweets]
    for pipeline in pipelines:
        trees = Parser.named(pipeline, PARSES).trees(texts)
        scores = attachment(tweets, [tree[:, HEAD].tolist() for tree in trees])
        print(pipeline, *(f"{name} {100 * share:.1f}" for name, share in scores.items()))


if __name__ == "__main__":
    main()
