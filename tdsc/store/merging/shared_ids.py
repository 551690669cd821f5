"""Finds, for each part of a group, the records of other parts that share a trusted id with it."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.database import open_database, read_sql
from tdsc.identity.by_id import MOST_RECORDS_OF_AN_ID
from tdsc.identity.verdicts import trusted_ids
from tdsc.store.day_tasks import MapTasks
from tdsc.store.merging.parts import Parcel, Parts, by_part, discard, opened, received
from tdsc.store.merging.usable_records import TO_DECIDE

_IDS = pa.schema({"id": pa.string(), "row": pa.int64(), "part": pa.int32()})


def send_ids(parts: Parts, number: int, records: pa.Table) -> list[Parcel]:
    """Send the trusted ids of one part's undecided records to be compared with the other parts'."""
    if parts.count == 1:
        return [None]
    ids = trusted_ids(records)
    ids = pa.table([ids["id"], ids["row"], np.full(len(ids), number, np.int32)], schema=_IDS)
    return parts.send_by_hash(ids, ids["id"])


def records_sharing_ids(
    parts: Parts, records: list[Parcel], sent_ids: list[list[Parcel]], map_tasks: MapTasks
) -> list[list[Parcel]]:
    """Return, for each part, copies of the other parts' records that share a trusted id with it.

    `records` has each part's records, and `sent_ids` what `send_ids` has returned for it.
    """
    requests = by_part(map_tasks(partial(_compare_ids, parts), by_part(sent_ids)))
    asked = [pair for pair in zip(records, requests, strict=True) if any(pair[1])]
    copies = by_part(map_tasks(partial(_send_copies, parts), asked))
    discard(*sent_ids, *requests)
    return copies or [[] for _ in records]


def _compare_ids(parts: Parts, parcels: list[Parcel]) -> list[Parcel]:
    """Find which of these ids several parts have, and ask each for copies of those records."""
    if not any(parcels):
        return [None] * parts.count
    with open_database() as database:
        database.create("ids", received(parcels, _IDS))
        database.run(f"create macro most_records_of_an_id() as {MOST_RECORDS_OF_AN_ID}")
        requests = database.table(read_sql("store/sql/ids_of_several_parts.sql"))
    return parts.send(requests, requests["part"].to_numpy())


def _send_copies(parts: Parts, asked: tuple[Parcel, list[Parcel]]) -> list[Parcel]:
    """Send copies of one part's records to the parts for which they were requested."""
    own, parcels = asked
    records = received([own], TO_DECIDE)
    requests = pa.concat_tables(opened(parcels)).group_by(["row", "for_part"], use_threads=False)
    wanted = requests.aggregate([])
    copies = records.take(pc.index_in(wanted["row"], records["row"]))
    return parts.send(copies, wanted["for_part"].to_numpy())
