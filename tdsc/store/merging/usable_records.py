"""Splits a group's records into parts by their text, and finds those that cannot be used.

Whatever joins two records, except a trusted id, needs them to have the same text. So a part can be
decided by itself, once it is also given the records that share such an id with its own.
"""

from collections.abc import Collection
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import is_among
from tdsc.identity.identical_rows import places_of_staged
from tdsc.identity.verdicts import IN_A_MERGE, has_origin, in_schema, with_fate, with_verdicts
from tdsc.store.day_tasks import MapTasks
from tdsc.store.merging.day_group import DayGroup
from tdsc.store.merging.parts import Parcel, by_part, joined, received
from tdsc.store.merging.shares import Share, shares_of
from tdsc.store.reader import Store

TO_DECIDE = pa.schema([*IN_A_MERGE, ("file", pa.string()), ("is_too_long", pa.bool_())])
"""A record with its input file's name, and whether the model found too many mentions in it."""

_ONE_FIELD_OF_MENTIONS = "mentions.list.element.start"


def parts_by_text(store: Store, group: DayGroup, map_tasks: MapTasks) -> list[list[Parcel]]:
    """Read a group's records, both stored and new, and return each part's parcels of them."""
    with shares_of(store, group, ["records"], map_tasks) as shares:
        return by_part(map_tasks(partial(_send_by_text, store, group), shares))


def usable_records(parcels: list[Parcel], set_aside: Collection[str]) -> pa.Table:
    """Return a part's records with their `places`, and with a fate for those that cannot be used.

    Those say nothing about any post. They are the staged records of the input files that the run
    has `set_aside`, and those whose text has too many mentions.
    """
    records = received(parcels, TO_DECIDE)
    too_long = records["record_hash"].filter(records["is_too_long"])
    if (is_earlier := has_origin(records, "earlier")).any():
        records = records.filter(~is_earlier)
    records = with_verdicts(records, places_of_staged(records))
    is_set_aside = is_among(records["file"], pa.array(list(set_aside), pa.string()))
    is_too_long = has_origin(records, "staged") & is_among(records["record_hash"], too_long)
    return with_fate(with_fate(records, is_set_aside, "file_set_aside"), is_too_long, "too_long")


def _send_by_text(store: Store, group: DayGroup, share: Share) -> list[Parcel]:
    """Read a share of a group's records, and send each to the part that has its text."""
    tables = []
    for rows in share.records(store, group, ["file", "is_scored", _ONE_FIELD_OF_MENTIONS]):
        if "is_scored" in rows.column_names:
            is_too_long = pc.and_(rows["is_scored"], rows["mentions"].is_null())
            rows = rows.append_column("is_too_long", is_too_long)
        tables.append(in_schema(rows, TO_DECIDE))
    records = joined(tables, TO_DECIDE)
    return group.parts(store).send_by_hash(records, records["text_hash"])
