"""Finds targets of a store that are probably one and the same, such as a name and its handle."""

from collections import Counter
from collections.abc import Sequence

from tdsc.analysis.target_names import watched_names
from tdsc.mentions.drafting.counted_names import CountedName
from tdsc.mentions.drafting.grouping import group_names
from tdsc.store.reader import Store

DAYS_READ = 7
TARGETS_READ_OF_A_DAY = 300


def duplicate_targets(store: Store, days: Sequence[str]) -> list[list[str]]:
    """Return groups of target names that seem to mean the same, such as a name and its handle.

    Each group has its most talked about name first. Only the most talked about targets of the last
    few of `days` are considered. If the store has a watchlist, a group must have exactly one target
    that is on it.
    """
    posts = Counter[str]()
    types: dict[str, str] = {}
    for table in store.read_sentiment(days[-DAYS_READ:], ["target", "target_type", "posts"]):
        for row in table[:TARGETS_READ_OF_A_DAY].to_pylist():
            posts[row["target"]] += row["posts"]
            types.setdefault(row["target"], row["target_type"])
    watched = watched_names(store)
    duplicates = []
    for group in group_names(
        CountedName(name, types[name], count) for name, count in posts.items()
    ):
        names = [name.written for name in sorted(group.names, key=lambda name: -name.posts)]
        if len(names) > 1 and (not watched or len(watched.intersection(names)) == 1):
            duplicates.append(names)
    return duplicates
