"""Writes each chunk of scored records to a file, where it waits for the merge.

A staged file has one row for each record, with its text and its mentions inside.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.records import MentionRow
from tdsc.store.merging.already_scored import CHUNK_SUFFIX, Claim
from tdsc.store.merging.counted_mentions import counted_mentions
from tdsc.store.merging.hashed_records import (
    NEW_RECORDS,
)
from tdsc.store.merging.id_index import id_hashes
from tdsc.store.reader import Store
from tdsc.store.tables import MENTIONS

MENTION_FIELDS = [field for field in MENTIONS if field.name not in ("post_id", "created_at")]
STAGED = pa.schema(
    [*NEW_RECORDS, ("is_scored", pa.bool_()), ("mentions", pa.list_(pa.struct(MENTION_FIELDS)))]
)
"""The columns of a staged file.

`mentions` is null for a record that is not scored, as another has its scores, and for one that has
too many.
"""


class StagedChunk(NamedTuple):
    """A summary of one chunk of posts that a worker has scored and saved for the merge.

    `name` is its file's. By day, `days` has its number of records and `ids` the hashes of their
    trusted ids. The model has `scored` so many records, and so many have scores that are `reused`
    from interrupted runs, whose chunks have the numbers in `earlier_chunks`.
    """

    name: str
    days: dict[str, int]
    ids: dict[str, list[int]]
    scored: int
    reused: int
    earlier_chunks: list[int]


def stage(
    store: Store, records: pa.Table, claim: Claim, mentions: Iterable[list[MentionRow] | None]
) -> StagedChunk:
    """Save a chunk's records and their mentions in the run's folder, to wait for the merge.

    `claim` says which records this chunk had to score, and `mentions` has an item for each of
    those. Only a file whose name reaches the merge counts, so a task that is retried does no harm.
    """
    of_new_records = iter(mentions)
    by_record = [next(of_new_records) if is_new else None for is_new in claim.is_new]
    if store.settings.only_watchlist:  # the model has read only the posts that have mentions
        scored = sum(1 for found in by_record if found)
    else:
        scored = sum(claim.is_new)
    counted = list(counted_mentions(store, records, by_record))
    name = _write_chunk(store, pa.table([*records.columns, claim.is_new, counted], schema=STAGED))
    days = Counter(records["day"].to_pylist())
    ids = _trusted_ids_by_day(records)
    hashes = {day: id_hashes(ids[day]).tolist() for day in days}
    return StagedChunk(name, days, hashes, scored, claim.reused, claim.earlier_chunks)


def _write_chunk(store: Store, rows: pa.Table) -> str:
    """Write scored records to a new file that waits for the merge, and return the file's name."""
    content = pa.BufferOutputStream()
    pq.write_table(
        rows,
        content,
        compression="lz4",
        use_dictionary=False,
        write_statistics=["day"],
        write_page_checksum=True,
    )
    name = f"{uuid4().hex}{CHUNK_SUFFIX}"
    (store.staged / name).write(content.getvalue().to_pybytes())
    return name


def _trusted_ids_by_day(records: pa.Table) -> defaultdict[str, list[str]]:
    """Return each day's trusted ids among these records, with those of their edits."""
    trusted = records.select(["day", "post_id", "edit_ids"]).filter(records["is_trusted"])
    columns = [column.to_pylist() for column in trusted.columns]
    ids: defaultdict[str, list[str]] = defaultdict(list)
    for day, first_id, edit_ids in zip(*columns, strict=True):
        ids[day] += [first_id, *edit_ids]
    return ids
