"""Does a model read the target, rather than the post's mood or the target's name?

python -m benchmarks.reading [BUNDLE]
"""

import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import tdsc
from tests.contrast.posts import (
    REAL_NAMES,
    TOPICS,
    both_right,
    mean_score_of,
    patterns,
    topic_labels,
    write_topic_watchlist,
)


def print_topics(bundle):
    with TemporaryDirectory() as folder:
        model = tdsc.load(bundle, write_topic_watchlist(Path(folder, "topics.yaml")))
    by_topic = {topic: topic_labels(model, topic) for topic in TOPICS}
    pairs = [pair for topic in TOPICS for pair in by_topic[topic]]
    for label in "positive", "negative", "neutral":
        share = fmean(said == label for right, said in pairs if right == label)
        print(f"Topics that are {label}: {share:.0%} right")
    shares = {topic: fmean(right == said for right, said in by_topic[topic]) for topic in TOPICS}
    worst = min(shares, key=shares.get)
    print(f"The worst topic is {worst}: {shares[worst]:.0%} right")


def main(bundle="default"):
    model = tdsc.load(bundle)
    for split in ("dev", "agreeing", "test"):
        print(
            f"Both right in {both_right(model, split):.0%} of {len(patterns(split))} {split} posts"
        )
    print_topics(bundle)
    print("\n| Name | Mean score, offsets given | Mean score, mentions found | Found |")
    print("| --- | --- | --- | --- |")
    for name in REAL_NAMES:
        print("| {} | {:+.3f} | {:+.3f} | {:.0%} |".format(name, *mean_score_of(model, name)))


if __name__ == "__main__":
    main(*sys.argv[1:])
