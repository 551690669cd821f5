"""Measures in how many of the posts that contain a name the recogniser found it.

The recogniser finds names, so it takes a word such as "ferry" for one only now and then. Those few
posts say nothing about the rest.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from typing import NamedTuple

import pyarrow as pa

from tdsc.analysis.post_texts import load_texts
from tdsc.analysis.time_range import TimeRange
from tdsc.analysis.votes import load_votes
from tdsc.store.reader import Store
from tdsc.text import find_name

POSTS_SEARCHED = 50_000
LEAST_POSTS_TO_JUDGE = 20

_POST = pa.struct({"day": pa.string(), "post_id": pa.string()})


class Recall(NamedTuple):
    """How many searched `posts` contain a name, and in how many the recogniser `found` it."""

    posts: int
    found: int

    def is_under(self, share: float) -> bool:
        """Return whether the recall is below `share`, or False with too few posts to judge."""
        return self.posts >= LEAST_POSTS_TO_JUDGE and self.found < share * self.posts


def recall_of(store: Store, days: list[str], targets: Sequence[str]) -> dict[str, Recall]:
    """Count the posts that contain each target's name, and those in which it was recognised.

    Only the latest posts of these days are searched. Their texts come from the store if
    it keeps them, and otherwise from those of its input files that can still be read.
    """
    searched = list(islice(_latest_posts(store, days), POSTS_SEARCHED))
    times = TimeRange.between(days[0], days[-1], store.settings.timezone)
    with load_votes(store, times, targets, only_figures=True) as votes:
        database = votes.database
        database.create("searched", pa.table(pa.array(searched, _POST)))
        load_texts(votes, "from searched")
        texts = database.rows("select day, post_id, text from post_texts where text is not null")
        voted = set(database.rows("select target, day, post_id from votes"))
    recalls = {}
    for target in targets:
        longest_word = max(target.split(), key=len)  # a quick test before the exact one
        containing = [
            (day, post_id)
            for day, post_id, text in texts
            if longest_word in text.lower() and find_name(text, target)
        ]
        found = sum((target, *post) in voted for post in containing)
        recalls[target] = Recall(len(containing), found)
    return recalls


def _latest_posts(store: Store, days: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the day and the id of these days' posts, the latest day first."""
    for day in reversed(days):
        post_ids = store.read_day("posts", day, ["post_id"])["post_id"][:POSTS_SEARCHED]
        yield from zip(repeat(day), post_ids.to_pylist())
