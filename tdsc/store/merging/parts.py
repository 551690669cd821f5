"""Splits the work on many posts into parts, and passes rows from one step's tasks to the next's.

A task sends each of its rows to one part. It writes them all to one file in the run's folder, and
each task of the next step reads only its own range of that file. So a row is written and read
once in a step, however many parts there are. With one part, the rows stay in memory.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias, TypeVar
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.storage import StoragePath
from tdsc.store.commit import draft_path
from tdsc.store.reader import Store

THREADS_OF_A_TASK = 8

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class ByteRange(NamedTuple):
    """Some bytes of a file in the run's folder."""

    file: StoragePath
    start: int
    size: int

    def read(self) -> bytes:
        """Return these bytes."""
        return self.file.read_range(self.start, self.size)


Parcel: TypeAlias = pa.Table | ByteRange | None
"""The rows that one task has sent to one part: in memory, in a file, or None if there are none."""


@dataclass(frozen=True)
class Parts:
    """The `count` parts into which the work on some days of a store is split."""

    store: Store
    count: int

    def send_by_hash(self, rows: pa.Table, keys: pa.ChunkedArray) -> list[Parcel]:
        """Return a parcel for each part. Rows with the same key go to the same part."""
        if self.count == 1:
            return [rows]
        encoded = keys.cast(pa.binary()).to_numpy()
        hashes = np.fromiter(map(zlib.crc32, encoded), np.int64, len(keys))
        return self.send(rows, hashes % self.count)

    def send_by_range(self, rows: pa.Table, boundaries: pa.Table) -> list[Parcel]:
        """Return a parcel for each part, such that all rows of a part sort before the next part's.

        `boundaries` has the columns to sort by, and a row for the start of each part but the first.
        """
        if self.count == 1:
            return [rows]
        keys = pa.concat_tables([boundaries, rows.select(boundaries.column_names)])
        order = order_by(keys, *keys.column_names).to_numpy()
        numbers = np.empty(len(keys), np.int32)
        numbers[order] = np.cumsum(order < len(boundaries))
        return self.send(rows, numbers[len(boundaries) :])

    def send(self, rows: pa.Table, numbers: np.ndarray) -> list[Parcel]:
        """Return a parcel for each part, given the number of the part that each row goes to."""
        if self.count == 1:
            return [rows]
        sizes = np.bincount(numbers, minlength=self.count)
        in_order = rows.take(numbers.argsort(kind="stable"))
        spans = pairwise([0, *sizes.cumsum()])
        tables = [in_order[start:end] for start, end in spans if end > start]
        ranges = iter(save_tables(self.store, tables))
        return [next(ranges) if size else None for size in sizes]

    def keep(self, rows: pa.Table) -> Parcel:
        """Return a parcel with all these rows, for a later task on the same part."""
        return rows if self.count == 1 else save_tables(self.store, [rows])[0]

    def keep_bytes(self, contents: list[bytes]) -> Sequence[bytes | ByteRange]:
        """Return each of these contents in a form that can be given to a later task."""
        return contents if self.count == 1 else _save(self.store, contents)


def in_threads(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Call a function that waits for a server, or works inside Arrow, on several items at once."""
    if len(items) < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(THREADS_OF_A_TASK) as pool:
        return list(pool.map(function, items))


def order_by(rows: pa.Table, *columns: str) -> pa.Array:
    """Return the indices that sort rows by these columns, with nulls last and ties as they were."""
    return pc.sort_indices(rows, [(name, "ascending") for name in columns])


def by_part(sent: Iterable[list[Parcel]]) -> list[list[Parcel]]:
    """Regroup the parcels that each task has sent into those that each part receives."""
    return list(map(list, zip(*sent, strict=True)))


def opened(parcels: Sequence[Parcel]) -> Iterator[pa.Table]:
    """Yield the rows of each parcel that has any, with only a few of them in memory at a time."""
    for first in range(0, len(parcels), THREADS_OF_A_TASK):
        some = [parcel for parcel in parcels[first : first + THREADS_OF_A_TASK] if parcel]
        yield from in_threads(_rows_in, some)


def _rows_in(parcel: pa.Table | ByteRange) -> pa.Table:
    """Return a parcel's rows, and fetch them first if they are in a file."""
    if not isinstance(parcel, ByteRange):
        return parcel
    options = pa.ipc.IpcReadOptions(use_threads=False)
    return pa.ipc.open_stream(parcel.read(), options=options).read_all()


def received(parcels: Sequence[Parcel], schema: pa.Schema) -> pa.Table:
    """Return the rows of all these parcels as one table."""
    return joined(opened(parcels), schema)


def joined(tables: Iterable[pa.Table], schema: pa.Schema) -> pa.Table:
    """Return the rows of any number of tables as one, with each column in one piece."""
    batches = [batch for table in tables for batch in table.to_batches()]
    return pa.Table.from_batches(batches, schema).combine_chunks()


def discard(*parcels: Iterable[object]) -> None:
    """Remove the files of these lists of parcels, once every part has read its own."""
    for file in {one.file for some in parcels for one in some if isinstance(one, ByteRange)}:
        file.remove()


def save_tables(store: Store, tables: Iterable[pa.Table]) -> list[ByteRange]:
    """Write tables to one new file in the run's folder, and return where each of them is."""
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    contents = []
    for table in tables:
        content = pa.BufferOutputStream()
        with pa.ipc.new_stream(content, table.schema, options=options) as writer:
            writer.write_table(table)
        contents.append(content.getvalue())
    return _save(store, contents)


def new_work_file(store: Store) -> StoragePath:
    """Return an unused path in the run's folder, so that a task that is retried does no harm."""
    return draft_path(store.folder, store.run, f"parts/{uuid4().hex}")


def _save(store: Store, contents: Sequence[bytes]) -> list[ByteRange]:
    """Write contents to one new file in the run's folder, and return where each of them is."""
    if not contents:
        return []
    file = new_work_file(store)
    file.write(b"".join(contents))
    ends = accumulate(map(len, contents), initial=0)
    return [ByteRange(file, start, end - start) for start, end in pairwise(ends)]
