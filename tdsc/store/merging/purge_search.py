"""The tasks that search a group of days for purged posts, before any record is decided."""

from collections.abc import Collection
from typing import NamedTuple

import pyarrow as pa

from tdsc.identity.doubtful_purges import Doubts, find_doubts
from tdsc.identity.purge_list import Purges
from tdsc.identity.purge_matching import are_purged, may_be_purged, purges_implied_by
from tdsc.identity.record_columns import DATED_RECORDS, as_dated_records
from tdsc.store.merging.day_group import DayGroup, Exclusions, open_usable_records
from tdsc.store.merging.id_index import marks_of
from tdsc.store.reader import Store


class PurgeFindings(NamedTuple):
    """What a search of some days for purged posts has found.

    `new_purges` are the rows to add to the purge list, and `purged_records` the records that the
    list covers. `marks` are the flags from `marks_of`, which say whether any record of the days has
    a rounded id or is a retweet with no original's id.
    """

    new_purges: Purges
    purged_records: pa.Table
    marks: set[str]


def search_for_purged(store: Store, exclusions: Exclusions, group: DayGroup) -> PurgeFindings:
    """Find the purged records of a task's days, and the rows that they add to the purge list."""
    purges = exclusions.purges
    parts = [DATED_RECORDS.empty_table()]
    marks: set[str] = set()
    with open_usable_records(store, group, exclusions.files) as database:
        for batch in database.batches("from undecided"):
            records = as_dated_records(batch)
            parts.append(records.filter(may_be_purged(purges, records)))
            marks |= marks_of(records)
    suspects = pa.concat_tables(parts)
    new_purges = purges_implied_by(purges, suspects)
    return PurgeFindings(new_purges, suspects.filter(are_purged(purges, suspects)), marks)


def search_for_doubts(
    store: Store,
    exclusions: Exclusions,
    named_ids: Collection[str],
    originals: pa.Table,
    group: DayGroup,
) -> Doubts:
    """Find the posts of a task's days that might be purged ones, but cannot be matched for sure.

    New input files with such rows are reported too. This run was told to purge the `named_ids`, and
    has found the posts `originals` to be purged.
    """
    with open_usable_records(store, group, exclusions.files) as database:
        return find_doubts(database, exclusions.purges, named_ids, originals)
