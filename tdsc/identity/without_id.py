"""The second half of the rule for what one post is: records with no trusted id.

Such a record is known by its text, its time and its author. With no author, it may be any of the
posts that have its text and time, so those are counted: the third such row of a file is a post of
its own unless the store has three.

Records are never compared in pairs, so a text that is retweeted many times does not take quadratic
time. Instead a record offers some keys and seeks some, and it agrees with the records that offer a
key which it seeks.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from tdsc.identity.record import DAY, MINUTE, Record

TIME_UNITS = (1, MINUTE, DAY)
"""How finely a time may be written, in the order of a record's `places`."""

_ANY_AUTHOR = "anyone"
_ALIAS_PREFIX = "also "
_ANY_PLATFORM = "*"

# The clocks on which a time is offered: that of a record with no zone, that of a record with a
# zone as a source without zones would write it, and its true time.
_NO_ZONE = "no zone"
_ZONE_LEFT_OUT = "zone left out"
_UTC = "UTC"


class MatchKey(NamedTuple):
    """A lookup key that two records share if they agree in text, author, time and platform.

    Their times are in the same `slot` of `unit` seconds. `platform`, `clock` and `written_unit`
    describe the record that is found: `clock` says how its time zone is treated, and `written_unit`
    how finely its time is written.
    """

    text_hash: str
    author: str
    platform: str | None
    clock: str
    written_unit: int
    unit: int
    slot: int


def authors_offered(record: Record) -> list[str]:
    """Return the author keys under which to index a record, so that others can look it up.

    Those are its author's key and any alias, such as a handle. An unknown author has none.
    """
    if not record.has_author:
        return []
    aliases = [_ALIAS_PREFIX + record.alias_key] if record.alias_key else []
    return [record.author_key, *aliases]


def authors_sought(record: Record) -> list[str]:
    """Return the author keys to look up to find records by this one's author, if it has one.

    An alias does not find another alias, as two accounts may share a name.
    """
    if not record.has_author:
        return []
    aliases = [record.alias_key] if record.alias_key else []
    return [record.author_key, _ALIAS_PREFIX + record.author_key, *aliases]


def keys_offered(record: Record, authors: Iterable[str]) -> Iterator[MatchKey]:
    """Yield the keys under which to index a record, as a post by any of `authors`.

    A record that agrees with it in text, time and author has one of them among its `keys_sought`.
    """
    zoneless_clock = _ZONE_LEFT_OUT if record.has_zone else _NO_ZONE
    times = [(zoneless_clock, seconds) for seconds in record.times_without_zone]
    if record.has_zone:
        times.append((_UTC, record.seconds))
    platforms = (record.platform, _ANY_PLATFORM)
    written_unit = record.time_unit
    units = TIME_UNITS[TIME_UNITS.index(written_unit) :]
    for author, platform, (clock, seconds), unit in product(authors, platforms, times, units):
        slot = seconds // unit
        yield MatchKey(record.text_hash, author, platform, clock, written_unit, unit, slot)


def keys_sought(record: Record, authors: Iterable[str]) -> Iterator[MatchKey]:
    """Yield the keys to look up to find records with this one's text and time, by any of `authors`.

    Times are compared as finely as the coarser is written. One with no zone must be the other's
    time in UTC or on its own clock.
    """
    times = [(_NO_ZONE, seconds) for seconds in record.times_without_zone]
    if record.has_zone:
        times.append((_UTC, record.seconds))
    else:
        times.append((_ZONE_LEFT_OUT, record.clock_time))
    platforms = (record.platform, None) if record.platform else (_ANY_PLATFORM,)
    seekers_unit = record.time_unit
    for author, platform, (clock, seconds), written_unit in product(
        authors, platforms, times, TIME_UNITS
    ):
        unit = max(seekers_unit, written_unit)
        slot = seconds // unit
        yield MatchKey(record.text_hash, author, platform, clock, written_unit, unit, slot)


def place_of(record: Record, unit: int) -> int:
    """Return how many earlier rows of the record's file have its text and time.

    Times are compared in whole units of `unit` seconds.
    """
    return record.places[TIME_UNITS.index(unit)] if record.places else 0


@dataclass
class _PostsAtOneTime:
    """The evidence of how many posts have one text at one time.

    That is their trusted `ids`, their `authors`, and the most such `rows` that one file had.
    """

    ids: set[str] = field(default_factory=set)
    authors: set[str] = field(default_factory=set)
    rows: int = 0

    @property
    def posts(self) -> int:
        """Return the smallest number of posts that explains the evidence."""
        return max(len(self.ids), len(self.authors), self.rows)


@dataclass
class _PostsUnderKey:
    """A count of the distinct `posts` among records that agree in text, time and author.

    It `has_new` if any of the records was added to the `Tally` as new.
    """

    posts: int = 0
    has_new: bool = False
    _by_time: dict[int, _PostsAtOneTime] = field(
        default_factory=lambda: defaultdict(_PostsAtOneTime)
    )

    def add(self, record: Record, unit: int) -> None:
        """Count a record, which raises `posts` only if it must be a further post.

        `unit` is how finely the record's time is written, in seconds.
        """
        # A bare date has another Unix time in each store's zone, and purges move between stores.
        at_its_time = self._by_time[record.seconds if record.has_zone else record.clock_time]
        self.posts -= at_its_time.posts
        if record.is_trusted:
            at_its_time.ids.add(record.post_id)
        if record.has_author:
            at_its_time.authors.add(record.author_key)
        at_its_time.rows = max(at_its_time.rows, place_of(record, unit) + 1)
        self.posts += at_its_time.posts


class Tally:
    """A count of posts by text, time and author, to spot duplicates that have no trusted id.

    `seekers` are the records that `has_post_of` will be asked about. Only what they need is
    counted.
    """

    def __init__(self, seekers: Iterable[Record]) -> None:
        self._sought = {key for record in seekers for key in self._keys_sought_by(record)}
        self._found: dict[MatchKey, _PostsUnderKey] = defaultdict(_PostsUnderKey)

    def add(self, record: Record, is_new: bool = False) -> None:
        """Count a record, if it agrees with any of those that will be asked about.

        `is_new` flags it for the `with_a_new_one` option of `has_post_of`.
        """
        offered = keys_offered(record, [_ANY_AUTHOR, *authors_offered(record)])
        for key in self._sought.intersection(offered):
            self._found[key].add(record, key.written_unit)
            self._found[key].has_new |= is_new

    def has_post_of(self, record: Record, with_a_new_one: bool = False) -> bool:
        """Return whether the records that were added already account for this record's post.

        The record must be one of the `seekers` that the tally was made for. `with_a_new_one` counts
        only the sets of agreeing records in which one was added as new.
        """
        for key in self._keys_sought_by(record):
            agreeing = self._found.get(key)
            if agreeing is None or (with_a_new_one and not agreeing.has_new):
                continue
            if agreeing.posts > place_of(record, key.unit):
                return True
        return False

    @staticmethod
    def _keys_sought_by(record: Record) -> Iterator[MatchKey]:
        """Yield the keys to look up for a record. One with no author may match any author."""
        return keys_sought(record, authors_sought(record) or [_ANY_AUTHOR])
