"""Knows which records have scores already, so that the model reads none twice.

A record is known by its day and its `record_hash`, which is of its id, author and text. Its scores
may be in the store, in a chunk of a run that was cut off, or in another chunk of this run. The
merge fetches them from there.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import cache
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.records import RULES_VERSION
from tdsc.storage import StoragePath
from tdsc.store.commit import WORK
from tdsc.store.layout import Store, day_file
from tdsc.store.tables import FORMAT_VERSION

CHUNK_SUFFIX = f".{FORMAT_VERSION}-{RULES_VERSION}.parquet"
"""A chunk that another version of tdsc has left is not reused."""

FILES_FETCHED_AT_ONCE = 8

_KEY = "S14"  # 12 bytes of hash and 2 of the day
_STORE = -1


class Claim(NamedTuple):
    """Which of a chunk's records to score. Some others are `reused` from `earlier_chunks`."""

    is_new: list[bool]
    reused: int
    earlier_chunks: list[int]


ClaimRecords = Callable[[str, list[str], list[str]], Claim]
"""`ScoredRecords.claim`, wherever that object lives."""


def earlier_chunks(store: Store) -> list[StoragePath]:
    """The chunks that runs which were cut off had finished."""
    files = (store.folder / WORK).files()
    return [file.path for file in files if file.path.name.endswith(CHUNK_SUFFIX)]


class ScoredRecords:
    """Takes 18 bytes a record. Each has an owner: the store, or a chunk by its number.

    The earlier chunks have the first numbers.
    """

    def __init__(self, store: Store, earlier: Sequence[StoragePath]) -> None:
        self._store, self._earlier = store, len(earlier)
        self._days: set[str] = set()
        self._chunks: dict[str, int] = {}
        self._sorted: list[tuple[np.ndarray, np.ndarray]] = []
        with ThreadPoolExecutor(FILES_FETCHED_AT_ONCE) as pool:
            for number, keys in enumerate(pool.map(_keys_of_chunk, earlier)):
                self._add(keys, number)

    def claim(self, chunk: str, days: list[str], hashes: list[str]) -> Claim:
        """A chunk that asks again, after its worker has died, gets the same answer."""
        for day in set(days) - self._days:
            self._add_stored(day)
            self._days.add(day)
        number = self._chunks.setdefault(chunk, self._earlier + len(self._chunks))
        keys, firsts = np.unique(_keys(days, hashes), return_index=True)
        owners, is_known = np.full(len(keys), number), np.zeros(len(keys), bool)
        for known, known_owners in self._sorted:
            places = known.searchsorted(keys).clip(max=len(known) - 1)
            is_here = known[places] == keys
            owners[is_here] = known_owners[places[is_here]]
            is_known |= is_here
        self._add(keys[~is_known], number)
        is_new = np.zeros(len(hashes), bool)
        is_new[firsts[owners == number]] = True
        reused = owners[(owners != _STORE) & (owners < self._earlier)]
        return Claim(is_new.tolist(), len(reused), np.unique(reused).tolist())

    def _add_stored(self, day: str) -> None:
        """Scores that older rules gave are not taken over."""
        stored = self._store.manifest.days.get(day)
        if not stored or stored.rules != [RULES_VERSION]:
            return
        with TemporaryFile() as copy:
            self._store.copy(day_file("records", day), copy)
            file = pq.ParquetFile(copy, pre_buffer=False)
            for batch in file.iter_batches(columns=["record_hash", "stored_id"], use_threads=False):
                hashes = batch["record_hash"].filter(batch["stored_id"].is_valid()).to_pylist()
                self._add(_keys([day] * len(hashes), hashes), _STORE)

    def _add(self, keys: np.ndarray, owner: int) -> None:
        """Sorted arrays of like size are merged, so that there are few to search."""
        if not len(keys):
            return
        owners = np.full(len(keys), owner, np.int32)
        while self._sorted and len(self._sorted[-1][0]) <= 2 * len(keys):
            keys, owners = map(np.concatenate, zip(self._sorted.pop(), (keys, owners), strict=True))
        order = keys.argsort(kind="stable")
        self._sorted.append((keys[order], owners[order]))


def _keys(days: list[str], hashes: list[str]) -> np.ndarray:
    digits = "".join(digest + _in_hex(day) for day, digest in zip(days, hashes, strict=True))
    return np.frombuffer(bytes.fromhex(digits), _KEY)


@cache
def _in_hex(day: str) -> str:
    return f"{date.fromisoformat(day).toordinal() % 2**16:04x}"


def _keys_of_chunk(chunk: StoragePath) -> np.ndarray:
    """A chunk that is damaged has none, and so its posts are scored again."""
    try:
        rows = pq.ParquetFile(
            pa.BufferReader(chunk.read()), pre_buffer=False, page_checksum_verification=True
        ).read(use_threads=False)
    except (OSError, pa.ArrowException):
        return _keys([], [])
    rows = rows.select(["day", "record_hash"]).filter(rows["is_scored"])
    return _keys(rows["day"].to_pylist(), rows["record_hash"].to_pylist())
