"""Groups a store's days into the work of one task each, for an engine to run."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tdsc.store.reader import Store

POSTS_IN_A_TASK = 100_000
DAYS_IN_A_TASK = 64

POSTS_OF_A_LARGE_DAY = 250_000
"""A merge splits the work on more posts than this into parts, each of which fits in memory."""

MapTasks = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]
"""An engine's `map`: calls a function on each item, wherever it likes, and keeps their order."""


def group_days(
    posts: Mapping[str, int], most_posts: int = POSTS_IN_A_TASK, most_days: int = DAYS_IN_A_TASK
) -> list[list[str]]:
    """Split days, given with their numbers of posts, into groups that stay within both limits.

    A day with more than `most_posts` is a group of its own. Days that follow one another share a
    group, as their posts tend to share staged files.
    """
    groups: list[list[str]] = []
    posts_in_group = 0
    for day in sorted(posts):
        posts_in_group += posts[day]
        if groups and len(groups[-1]) < most_days and posts_in_group <= most_posts:
            groups[-1].append(day)
        else:
            groups.append([day])
            posts_in_group = posts[day]
    return groups


def group_stored_days(store: Store, days: Iterable[str]) -> list[list[str]]:
    """Split some of a store's days into groups that are small enough for one task each."""
    return group_days({day: store.manifest.days[day].posts for day in days})
