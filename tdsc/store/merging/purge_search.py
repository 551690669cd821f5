"""Searches a group of days for purged posts, before any record is decided."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple, TypeVar

import pyarrow as pa

from tdsc.identity.doubtful_purges import Doubts, find_doubts
from tdsc.identity.purge_list import Purges
from tdsc.identity.purge_matching import are_purged, may_be_purged, purges_implied_by
from tdsc.identity.record_columns import as_dated_records
from tdsc.identity.verdicts import are_undecided
from tdsc.store.day_tasks import MapTasks
from tdsc.store.merging.day_group import DayGroup, Exclusions
from tdsc.store.merging.id_index import marks_of
from tdsc.store.merging.parts import Parcel, discard
from tdsc.store.merging.usable_records import parts_by_text, usable_records
from tdsc.store.reader import Store

_Found = TypeVar("_Found")


class PurgeFindings(NamedTuple):
    """What a search of some `days` for purged posts has found.

    `new_purges` are the rows to add to the purge list, and `purged_records` the records that the
    list covers. `marks` are the flags from `marks_of`, which say whether any record of the days has
    a rounded id or is a retweet with no original's id.
    """

    days: list[str]
    new_purges: Purges
    purged_records: pa.Table
    marks: set[str]


def search_for_purged(
    exclusions: Exclusions, store: Store, group: DayGroup, map_tasks: MapTasks
) -> PurgeFindings:
    """Find the purged records of a group's days, and the rows that they add to the purge list."""
    purges = exclusions.purges
    found = _search(partial(_suspects_and_marks, purges), exclusions, store, group, map_tasks)
    suspects = pa.concat_tables(suspects for suspects, _ in found)
    return PurgeFindings(
        group.days,
        new_purges=purges_implied_by(purges, suspects),
        purged_records=suspects.filter(are_purged(purges, suspects)),
        marks={mark for _, marks in found for mark in marks},
    )


def search_for_doubts(
    exclusions: Exclusions,
    named_ids: Collection[str],
    originals: pa.Table,
    store: Store,
    group: DayGroup,
    map_tasks: MapTasks,
) -> Doubts:
    """Find the posts of a group's days that might be purged ones, but cannot be matched for sure.

    New input files with such rows are reported too. This run was told to purge the `named_ids`, and
    has found the posts `originals` to be purged.
    """
    look = partial(find_doubts, exclusions.purges, named_ids, originals)
    return Doubts.joined(_search(look, exclusions, store, group, map_tasks))


def _search(
    look: Callable[[pa.Table], _Found],
    exclusions: Exclusions,
    store: Store,
    group: DayGroup,
    map_tasks: MapTasks,
) -> list[_Found]:
    """Return what `look` finds among the usable records of each part of a group."""
    by_text = parts_by_text(store, group, map_tasks)
    found = list(map_tasks(partial(_search_part, look, exclusions.files), by_text))
    discard(*by_text)
    return found


def _search_part(
    look: Callable[[pa.Table], _Found], set_aside: list[str], parcels: list[Parcel]
) -> _Found:
    """Return what `look` finds among the usable records of one part."""
    records = usable_records(parcels, set_aside)
    return look(records.filter(are_undecided(records)))


def _suspects_and_marks(purges: Purges, records: pa.Table) -> tuple[pa.Table, set[str]]:
    """Return those of these records that may be purged, and the flags that apply to any of all."""
    return as_dated_records(records.filter(may_be_purged(purges, records))), marks_of(records)
