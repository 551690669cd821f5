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
from tdsc.store.paths import WORK, day_file
from tdsc.store.reader import Store
from tdsc.store.tables import FORMAT_VERSION

CHUNK_SUFFIX = f".{FORMAT_VERSION}-{RULES_VERSION}.parquet"
"""The end of a staged file's name. A chunk that another version of tdsc has left is not reused."""

FILES_FETCHED_AT_ONCE = 8

_KEY_TYPE = "S14"  # 12 bytes of hash and 2 of the day
_OWNED_BY_STORE = -1


class Claim(NamedTuple):
    """Which of a chunk's records the model has to score, as nothing else has their scores.

    `is_new` is true for each of those. Of the others, `reused` counts the ones that an interrupted
    run has scored, and `earlier_chunks` has the numbers of that run's chunks that hold them.
    """

    is_new: list[bool]
    reused: int
    earlier_chunks: list[int]


ClaimRecords = Callable[[str, list[str], list[str]], Claim]
"""`ScoredRecords.claim`, wherever that object lives."""


def earlier_chunks(store: Store) -> list[StoragePath]:
    """Return the files of scored posts that interrupted runs left, whose scores can be reused."""
    files = (store.folder / WORK).files()
    return [file.path for file in files if file.path.name.endswith(CHUNK_SUFFIX)]


class ScoredRecords:
    """The records whose scores exist or are being made, so that the model reads none twice.

    Each takes 18 bytes. It has an owner, which holds its scores: the store, or a chunk of posts,
    known by its number. The chunks that interrupted runs have left have the first numbers.
    """

    def __init__(self, store: Store, earlier: Sequence[StoragePath]) -> None:
        self._store = store
        self._first_new_chunk = len(earlier)
        self._days_loaded: set[str] = set()
        self._chunk_numbers: dict[str, int] = {}
        self._blocks: list[tuple[np.ndarray, np.ndarray]] = []
        """Sorted keys with their owners, the largest block first."""
        with ThreadPoolExecutor(FILES_FETCHED_AT_ONCE) as pool:
            for number, keys in enumerate(pool.map(_scored_keys_of_chunk, earlier)):
                self._add(keys, number)

    def claim(self, chunk: str, days: list[str], hashes: list[str]) -> Claim:
        """Return which of a chunk's records it must score, and reserve those for it.

        They are the ones that neither the store nor another chunk has scores for or has reserved.
        Each record is given by its day and its `record_hash`. A chunk that asks again under the
        same name, after its worker has died, gets the same answer.
        """
        for day in set(days) - self._days_loaded:
            self._add_stored_day(day)
            self._days_loaded.add(day)
        next_number = self._first_new_chunk + len(self._chunk_numbers)
        number = self._chunk_numbers.setdefault(chunk, next_number)
        keys, first_rows = np.unique(_record_keys(days, hashes), return_index=True)
        owners = self._owners_of(keys, claimant=number)
        is_new = np.zeros(len(hashes), bool)
        is_new[first_rows[owners == number]] = True
        earlier_owners = owners[(owners != _OWNED_BY_STORE) & (owners < self._first_new_chunk)]
        return Claim(is_new.tolist(), len(earlier_owners), np.unique(earlier_owners).tolist())

    def _owners_of(self, keys: np.ndarray, claimant: int) -> np.ndarray:
        """Return, for each record's key, the number of the chunk that holds its scores.

        The store is `_OWNED_BY_STORE`. A key that nothing holds yet goes to the chunk `claimant`.
        """
        owners = np.full(len(keys), claimant)
        is_known = np.zeros(len(keys), bool)
        for known_keys, known_owners in self._blocks:
            positions = known_keys.searchsorted(keys).clip(max=len(known_keys) - 1)
            is_here = known_keys[positions] == keys
            owners[is_here] = known_owners[positions[is_here]]
            is_known |= is_here
        self._add(keys[~is_known], claimant)
        return owners

    def _add_stored_day(self, day: str) -> None:
        """Note that the store has scores for a day's posts, so that they are not scored again.

        Nothing is noted if any of them was read under an older version of tdsc's reading rules.
        """
        if self._store.manifest.day(day).rules != [RULES_VERSION]:
            return
        with TemporaryFile() as copy:
            self._store.copy(day_file("records", day), copy)
            file = pq.ParquetFile(copy, pre_buffer=False)
            for batch in file.iter_batches(columns=["record_hash", "stored_id"], use_threads=False):
                hashes = batch["record_hash"].filter(batch["stored_id"].is_valid()).to_pylist()
                self._add(_record_keys([day] * len(hashes), hashes), _OWNED_BY_STORE)

    def _add(self, keys: np.ndarray, owner: int) -> None:
        """Note that `owner`, a chunk or the store, holds the scores of the records with these keys.

        They become a new sorted block. Blocks of like size are merged, so that there are few to
        search.
        """
        if not len(keys):
            return
        owners = np.full(len(keys), owner, np.int32)
        while self._blocks and len(self._blocks[-1][0]) <= 2 * len(keys):
            last_keys, last_owners = self._blocks.pop()
            keys = np.concatenate([last_keys, keys])
            owners = np.concatenate([last_owners, owners])
            del last_keys, last_owners  # a block may be large, and sorting needs room
        order = keys.argsort(kind="stable")
        self._blocks.append((keys[order], owners[order]))


def _record_keys(days: list[str], hashes: list[str]) -> np.ndarray:
    """Return the key of each record, which is its `record_hash` and its day in 14 bytes."""
    digits = "".join(digest + _day_in_hex(day) for day, digest in zip(days, hashes, strict=True))
    return np.frombuffer(bytes.fromhex(digits), _KEY_TYPE)


@cache
def _day_in_hex(day: str) -> str:
    """Return a date as four hexadecimal digits, which repeat only after 179 years."""
    return f"{date.fromisoformat(day).toordinal() % 2**16:04x}"


def _scored_keys_of_chunk(chunk: StoragePath) -> np.ndarray:
    """Return the keys of the records that have scores in a file left by an interrupted run.

    A file that is damaged has none, and so its posts are scored again.
    """
    try:
        rows = pq.ParquetFile(
            pa.BufferReader(chunk.read()), pre_buffer=False, page_checksum_verification=True
        ).read(use_threads=False)
    except (OSError, pa.ArrowException):
        return _record_keys([], [])
    rows = rows.select(["day", "record_hash"]).filter(rows["is_scored"])
    return _record_keys(rows["day"].to_pylist(), rows["record_hash"].to_pylist())
