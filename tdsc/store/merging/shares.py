"""Shares out the reading of a group of days' files among tasks, so that each is read once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.identity.record_columns import RECORDS
from tdsc.storage import StoragePath
from tdsc.store.day_tasks import MapTasks
from tdsc.store.merging.day_group import DayGroup
from tdsc.store.merging.parts import ByteRange, in_threads, joined, new_work_file
from tdsc.store.paths import day_file
from tdsc.store.reader import Store

# A record's `row` names it in every task of a run. Its bits from 56 up are for its origin, those
# from 32 up are its day or its chunk's number, and the rest are its position in that file. Stored
# posts come first and stored duplicates last, so a staged record does not replace its equal among
# the posts.
_FIRST_STAGED_ROW = 1 << 56
_FIRST_LOST_ROW = 2 << 56
_ROWS_OF_A_FILE = 1 << 32


class _StoredRows(NamedTuple):
    """A day's file of a table or, of a large one's verified `copy`, one `row_group`."""

    table: str
    day: str
    copy: StoragePath | None = None
    row_group: int = 0
    first_row: int = 0

    def read(self, store: Store, columns: list[str]) -> pa.Table:
        """Return these columns of the rows, with their `day`."""
        if self.copy:
            with self.copy.open() as file:
                parquet = pq.ParquetFile(file, pre_buffer=False)
                rows = parquet.read_row_group(self.row_group, columns, use_threads=False)
        else:
            rows = store.read_day(self.table, self.day, columns)
        return rows.append_column("day", pa.repeat(self.day, len(rows)))


class Share(NamedTuple):
    """What one task reads of a group's files: some stored rows, chunks by number, and verdicts."""

    stored: list[_StoredRows]
    chunks: list[tuple[int, StoragePath]]
    verdicts: Sequence[ByteRange]

    def stored_rows(self, store: Store, table: str, schema: pa.Schema) -> pa.Table:
        """Return the share's rows of a stored table. `schema` has the columns, and last `day`."""
        pieces = [piece for piece in self.stored if piece.table == table]
        return joined(
            in_threads(lambda piece: piece.read(store, schema.names[:-1]), pieces), schema
        )

    def records(
        self, store: Store, group: DayGroup, staged_columns: list[str]
    ) -> Iterator[pa.Table]:
        """Yield the share's records of the group's days, each with its `day`, `row` and `origin`.

        A stored record has "won" or "lost", this run's are "staged", and those of an interrupted
        run are "earlier". The last two kinds also have the `staged_columns` of their chunks.
        """
        days = pa.array(group.all_days, pa.string())

        def read_chunk(chunk: tuple[int, StoragePath]) -> pa.Table:
            number, file = chunk
            parquet = pq.ParquetFile(pa.BufferReader(file.read()), pre_buffer=False)
            rows = parquet.read([*RECORDS.names, "day", *staged_columns], use_threads=False)
            first = _FIRST_STAGED_ROW + number * _ROWS_OF_A_FILE
            origin = pa.repeat("staged" if number in group.chunks else "earlier", len(rows))
            rows = rows.append_column("row", pa.arange(first, first + len(rows)))
            is_wanted = pc.is_in(rows["day"], days)
            rows = rows.append_column("origin", origin)
            return rows if pc.all(is_wanted).as_py() else rows.filter(is_wanted)

        pieces = [piece for piece in self.stored if piece.table == "records"]
        yield from in_threads(partial(_stored_records, store), pieces)
        yield from in_threads(read_chunk, self.chunks)


@contextmanager
def shares_of(
    store: Store, group: DayGroup, tables: Iterable[str], map_tasks: MapTasks
) -> Iterator[list[Share]]:
    """Yield a share for each part of a group: of its chunks, its verdicts and these stored tables.

    A stored file is verified as a whole. So one that is too large for a task is first copied to the
    run's folder, where it stays during the block, and the tasks read their rows from that copy.
    """
    stored = store.manifest.days
    days = sorted(stored.keys() & set(group.all_days), key=lambda day: (-stored[day].posts, day))
    files = [
        _StoredRows(table, day)
        for table in tables
        for day in days
        if stored[day].posts or table == "records"
    ]
    small = [file for file in files if stored[file.day].posts <= group.posts_in_a_part]
    large = [file for file in files if stored[file.day].posts > group.posts_in_a_part]
    copied = [piece for pieces in map_tasks(partial(_copy_file, store), large) for piece in pieces]
    pieces = [*copied, *small]
    chunks = sorted((group.chunks | group.earlier_chunks).items())
    count = group.parts(store).count
    yield [
        Share(pieces[first::count], chunks[first::count], group.verdicts[first::count])
        for first in range(count)
    ]
    for copy in {piece.copy for piece in copied if piece.copy}:
        copy.remove()


def _copy_file(store: Store, file: _StoredRows) -> list[_StoredRows]:
    """Verify a day's file, copy it to the run's folder, and return the copy's row groups."""
    copy = new_work_file(store)
    with TemporaryDirectory(prefix="tdsc-") as folder:
        local = Path(folder) / "copy.parquet"
        with local.open("wb") as target:
            store.copy(day_file(file.table, file.day), target)
        copy.write(local)
        layout = pq.read_metadata(local)
    sizes = [layout.row_group(number).num_rows for number in range(layout.num_row_groups)]
    first_rows = list(accumulate(sizes, initial=0))
    return [
        file._replace(copy=copy, row_group=number, first_row=first_rows[number])
        for number in range(len(sizes))
    ]


def _stored_records(store: Store, piece: _StoredRows) -> pa.Table:
    """Read some of a day's stored records, and give each its `row` and `origin`."""
    rows = piece.read(store, RECORDS.names)
    first = date.fromisoformat(piece.day).toordinal() * _ROWS_OF_A_FILE + piece.first_row
    has_won = rows["stored_id"].is_valid()
    numbers = pc.add(pa.arange(first, first + len(rows)), pc.if_else(has_won, 0, _FIRST_LOST_ROW))
    origins = pc.if_else(has_won, "won", "lost")
    return rows.append_column("row", numbers).append_column("origin", origins)
