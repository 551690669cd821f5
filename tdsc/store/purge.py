"""Removes posts from a store for good. It scores nothing, and so needs no workers."""

from collections.abc import Collection
from typing import NamedTuple

from tdsc.places import Place
from tdsc.store.update import Update
from tdsc.store.writer import open_store


class Purged(NamedTuple):
    posts: int
    days: int


def purge_posts(folder: Place, ids: Collection[str]) -> Purged:
    with open_store(folder) as writer:
        outcomes = Update(writer, ids).merge().values()
        writer.commit.finish()
    return Purged(sum(day.removed for day in outcomes), sum(day.changed for day in outcomes))
