"""What a drafted watchlist does to the people whom a run with no watchlist finds.

    python benchmarks/draft_against_none.py $TDSC_DATA/posts/us2024.jsonl.gz

The draft is made from the first 20,000 posts of each pool, and their mentions are found with it and
without it. A mention of a person is lost if none overlaps it with the draft. It is renamed if it
goes to a target whose name lacks one of its words, as "Jo Biden" does to Joe Biden. Only a reader
can tell whether that is right, so both lists are printed.
"""

import gzip
import json
import sys
from collections import Counter
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from tdsc.config.watchlist import Watchlist
from tdsc.mentions.drafting.draft_or_check import draft_watchlist
from tdsc.mentions.drafting.person_names import words_of
from tdsc.mentions.drafting.post_sample import PostSample
from tdsc.mentions.drafting.workers import Workers
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import load_recogniser
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.records import Post

POSTS_READ = 20_000
MOMENT = datetime(2026, 5, 4, tzinfo=UTC)  # some pools have no times, and a draft needs none


def drafted_from(texts: list[str]) -> WatchlistMatcher:
    posts = [Post(str(n), MOMENT, "", "", text, False, [], []) for n, text in enumerate(texts)]
    review = draft_watchlist(PostSample.of([posts]), Workers(load_recogniser("default")))
    return WatchlistMatcher(Watchlist(targets=[entry.target for entry in review.entries]))


def compare(pool: Path) -> None:
    with gzip.open(pool, "rt") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, POSTS_READ)]
    draft, recogniser = drafted_from(texts), load_recogniser("default")
    without, with_draft = find_mentions(texts, recogniser), find_mentions(texts, recogniser, draft)
    people, lost, renamed = 0, Counter[str](), Counter[str]()
    for text, before, after in zip(texts, without, with_draft, strict=True):
        for old in before:
            if old.target_type != "person" or text[old.start - 1 : old.start] == "#":
                continue
            people += 1
            targets = {new.target for new in after if new.start < old.end and old.start < new.end}
            if not targets:
                lost[" ".join(text[max(old.start - 12, 0) : old.end + 12].split())] += 1
            for target in targets & draft.targets:
                if not set(words_of(old.target)) <= set(words_of(target)):
                    renamed[f"{old.target} > {target}"] += 1
    print(f"{pool.name}: {people:,} mentions of people")
    for heading, counts in ("lost", lost), ("renamed", renamed):
        listing = "; ".join(f"{name} ({times})" for name, times in counts.most_common())
        print(f"{heading} {counts.total():,}: {listing}")


if __name__ == "__main__":
    for path in sys.argv[1:]:
        compare(Path(path))
