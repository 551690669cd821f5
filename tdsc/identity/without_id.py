"""The second half of the rule for what one post is: records with no trusted id.

Such a record is known by its text, its time and its author. With no author, it may be any of the
posts that have its text and time, so those are counted: the third such row of a file is a post of
its own unless the store has three. Records that agree are found by the keys that they share, and
never compared in pairs, so a text that is retweeted many times does not take quadratic time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from tdsc.identity.by_id import DAY, MINUTE, Record

UNITS = (1, MINUTE, DAY)
"""How finely a time may be written, in the order of a record's `places`."""

ANYONE = "anyone"
_ALIAS = "also "
_ANY_PLATFORM = "*"


class Key(NamedTuple):
    """What two records share if they agree. Their times are in the same `slot` of `unit` seconds.

    `platform`, `clock` and `written_unit` describe the record that is found.
    """

    text_hash: str
    author: str
    platform: str | None
    clock: str
    written_unit: int
    unit: int
    slot: int


def names_offered(record: Record) -> list[str]:
    """Return the names by which other records find this one's author. Unknown ones have none."""
    aliases = [_ALIAS + record.alias_key] if record.alias_key else []
    return [record.author_key, *aliases] if record.has_author else []


def names_sought(record: Record) -> list[str]:
    """Return the names to look for. An alias finds no alias, as two accounts may share a name."""
    aliases = [record.alias_key] if record.alias_key else []
    return [record.author_key, _ALIAS + record.author_key, *aliases] if record.has_author else []


def keys_offered(record: Record, authors: Iterable[str]) -> Iterator[Key]:
    """Yield the keys under which other records find this one."""
    clocks = [("no zone" if not record.is_zoned else "zone left out", x) for x in record.readings]
    if record.is_zoned:
        clocks.append(("UTC", record.seconds))
    own_unit = record.unit
    for author, platform, (clock, seconds), unit in product(
        authors, (record.platform, _ANY_PLATFORM), clocks, UNITS[UNITS.index(own_unit) :]
    ):
        yield Key(record.text_hash, author, platform, clock, own_unit, unit, seconds // unit)


def keys_sought(record: Record, authors: Iterable[str]) -> Iterator[Key]:
    """Yield the keys of the records that agree with this one.

    Times are compared as finely as the coarser is written. One with no zone must be the other's
    time in UTC or on its own clock.
    """
    clocks = [("no zone", seconds) for seconds in record.readings]
    clocks.append(
        ("UTC", record.seconds) if record.is_zoned else ("zone left out", record.as_written)
    )
    platforms = (record.platform, None) if record.platform else (_ANY_PLATFORM,)
    own_unit = record.unit
    for author, platform, (clock, seconds), written_unit in product(
        authors, platforms, clocks, UNITS
    ):
        unit = max(own_unit, written_unit)
        yield Key(record.text_hash, author, platform, clock, written_unit, unit, seconds // unit)


def place_of(record: Record, unit: int) -> int:
    """Return how many rows of its file, with its text and in that unit of time, come first."""
    return record.places[UNITS.index(unit)] if record.places else 0


@dataclass
class _Moment:
    """What shows how many posts have one text at one time, at the least."""

    ids: set[str] = field(default_factory=set)
    authors: set[str] = field(default_factory=set)
    rows: int = 0

    @property
    def posts(self) -> int:
        return max(len(self.ids), len(self.authors), self.rows)


@dataclass
class _Agreeing:
    """The records under one key: how many `posts` they are, and whether any of them is new."""

    posts: int = 0
    has_new: bool = False
    _moments: dict[int, _Moment] = field(default_factory=lambda: defaultdict(_Moment))

    def add(self, record: Record, unit: int) -> None:
        # A bare date has another Unix time in each store's zone, and purges move between stores.
        moment = self._moments[record.seconds if record.is_zoned else record.as_written]
        self.posts -= moment.posts
        if record.is_trusted:
            moment.ids.add(record.post_id)
        if record.has_author:
            moment.authors.add(record.author_key)
        moment.rows = max(moment.rows, place_of(record, unit) + 1)
        self.posts += moment.posts


class Tally:
    """Counts posts by text, time and author, for some records that will ask about theirs."""

    def __init__(self, seekers: Iterable[Record]) -> None:
        self._sought = {key for record in seekers for key in self._keys_of(record)}
        self._found: dict[Key, _Agreeing] = defaultdict(_Agreeing)

    def add(self, record: Record, is_new: bool = False) -> None:
        for key in self._sought.intersection(
            keys_offered(record, [ANYONE, *names_offered(record)])
        ):
            self._found[key].add(record, key.written_unit)
            self._found[key].has_new |= is_new

    def holds(self, record: Record, with_a_new_one: bool = False) -> bool:
        """Return whether this record's post is among those that were added.

        `with_a_new_one` counts only the sets of agreeing records that have a new record.
        """
        agreeing = ((key, self._found[key]) for key in self._keys_of(record) if key in self._found)
        return any(
            own.posts > place_of(record, key.unit) and (own.has_new or not with_a_new_one)
            for key, own in agreeing
        )

    @staticmethod
    def _keys_of(record: Record) -> Iterator[Key]:
        return keys_sought(record, names_sought(record) or [ANYONE])
