"""index/: hashes of the ids that each day's records name, so that a run opens few days."""

import hashlib
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.identity.record import accounts_of, all_ids
from tdsc.store.day_tasks import MapTasks
from tdsc.store.reader import Store

INDEX = pa.schema({"hash": pa.int64()})
INDEXED_COLUMNS = [
    "post_id",
    "edit_ids",
    "rounded_id",
    "is_retweet",
    "original_ids",
    "original_key",
]
"""The columns of records from which their index is made."""

DAYS_READ_AT_ONCE = 8
INDEX_BYTES_IN_A_TASK = 256 * 2**20

# A day's index has the hashes of these marks too, if a purge may be in doubt about its records.
HAS_ROUNDED_IDS = "(rounded ids)"
HAS_UNLINKED_RETWEETS = "(retweets with no original's id)"


def distinct_hashes(parts: Iterable[np.ndarray]) -> np.ndarray:
    """Return the hashes of all the parts, sorted and each once.

    This is many times quicker than `np.unique`.
    """
    hashes = np.sort(np.concatenate([np.zeros(0, np.int64), *parts]))
    is_first = np.ones(len(hashes), bool)
    is_first[1:] = hashes[1:] != hashes[:-1]
    return hashes[is_first]


def id_hashes(ids: Iterable[str]) -> np.ndarray:
    """Return the 64-bit hashes under which a store indexes these ids, sorted and each once."""
    digests = b"".join(hashlib.blake2b(name.encode(), digest_size=8).digest() for name in ids)
    return distinct_hashes([np.frombuffer(digests, "<i8")])


def index_of(records: pa.Table) -> pa.Table:
    """Build a day's index from its records, by which a run finds the days that have some id.

    It has the hashes of their ids, of the accounts that those name, and of their links to retweeted
    posts. It also has the hashes of the flags from `marks_of`.
    """
    links = [
        pc.list_flatten(records["original_ids"]),
        records["original_key"],
        accounts_of(records),
    ]
    linked = [name for column in links for name in column.drop_null().unique().to_pylist()]
    hashes = id_hashes([*all_ids(records).to_pylist(), *linked, *marks_of(records)])
    return pa.table({"hash": hashes})


def marks_of(records: pa.Table) -> set[str]:
    """Return flags for whether any record has a rounded id, or is a retweet with no original's id.

    The flags are `HAS_ROUNDED_IDS` and `HAS_UNLINKED_RETWEETS`. They show on which days a purge
    must look for posts that it cannot match for sure.
    """
    has_no_original = pc.equal(pc.list_value_length(records["original_ids"]), 0)
    flags = {
        HAS_ROUNDED_IDS: records["rounded_id"].is_valid(),
        HAS_UNLINKED_RETWEETS: pc.and_(records["is_retweet"], has_no_original),
    }
    return {mark for mark, applies in flags.items() if pc.any(applies).as_py()}


def days_naming(store: Store, ids: Iterable[str], map_tasks: MapTasks = map) -> set[str]:
    """Return the stored days with a record that has or refers to one of these ids, by the index."""
    return {day for day, _ in _look_up(store, id_hashes(ids), map_tasks)}


def days_naming_and_marked(
    store: Store, ids: Iterable[str], marks: Collection[str], map_tasks: MapTasks
) -> tuple[set[str], dict[str, set[str]]]:
    """Look up both ids and flags in one reading of the store's index.

    Return the days that have any of the ids, and the days that have each of the `marks`. Those are
    flags such as `HAS_ROUNDED_IDS`, which a day has if any of its records is of that kind.
    """
    hashes = id_hashes([*ids, *marks])
    mark_at = {int(hashes.searchsorted(id_hashes([mark])[0])): mark for mark in marks}
    naming: set[str] = set()
    marked = {mark: set[str]() for mark in marks}
    for day, positions in _look_up(store, hashes, map_tasks):
        is_mark = np.isin(positions, list(mark_at))
        if not is_mark.all():
            naming.add(day)
        for position in positions[is_mark].tolist():
            marked[mark_at[position]].add(day)
    return naming, marked


def linked_days(
    store: Store, staged: dict[str, np.ndarray], map_tasks: MapTasks
) -> set[tuple[str, str]]:
    """Pair each day that has new records with the days, new or stored, that share an id with it.

    `staged` has the distinct hashes of the ids in each day's new records.
    """
    names = list(staged)
    hashes = np.concatenate([np.zeros(0, np.int64), *staged.values()])
    sizes = [len(of_day) for of_day in staged.values()]
    day_numbers = np.repeat(np.arange(len(names), dtype=np.int32), sizes)
    order = hashes.argsort(kind="stable")
    hashes, day_numbers = hashes[order], day_numbers[order]
    distinct, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)

    # Each group is the staged days that have one and the same id, the lowest number first.
    is_shared = counts > 1
    spans = zip(firsts[is_shared].tolist(), counts[is_shared].tolist(), strict=True)
    groups = {tuple(day_numbers[first : first + count].tolist()) for first, count in spans}
    pairs = {(names[one], names[other]) for group in groups for one in group for other in group}

    for stored_day, positions in _look_up(store, distinct, map_tasks):
        # A hash leads only to the first staged day that has it, and its group to the others.
        linked = set(np.unique(day_numbers[firsts[positions]]).tolist())
        linked |= {number for group in groups if group[0] in linked for number in group}
        pairs |= {(names[number], stored_day) for number in linked}
    return pairs


def _look_up(store: Store, hashes: np.ndarray, map_tasks: MapTasks) -> list[tuple[str, np.ndarray]]:
    """Return each stored day whose index has some of these sorted hashes, and their positions.

    The days are shared out among tasks by the size of their indexes.
    """
    days_to_read = store.manifest.days if len(hashes) else {}
    days_by_task: dict[int, list[str]] = {}
    bytes_so_far = 0
    for name, day in days_to_read.items():
        days_by_task.setdefault(bytes_so_far // INDEX_BYTES_IN_A_TASK, []).append(name)
        bytes_so_far += day.posts * hashes.itemsize
    found = map_tasks(partial(_look_up_on_days, store, hashes), list(days_by_task.values()))
    return [pair for pairs in found for pair in pairs]


def _look_up_on_days(
    store: Store, hashes: np.ndarray, days: list[str]
) -> list[tuple[str, np.ndarray]]:
    """Return each of `days` whose index has some of these sorted hashes, and their positions."""

    def positions_on(day: str) -> np.ndarray:
        """Return the positions in `hashes` of those that the day's index has."""
        indexed = store.read_day("index", day)["hash"].to_numpy()
        positions = hashes.searchsorted(indexed).clip(max=len(hashes) - 1)
        return positions[hashes[positions] == indexed]

    with ThreadPoolExecutor(DAYS_READ_AT_ONCE) as pool:
        found = zip(days, pool.map(positions_on, days), strict=True)
        return [(day, positions) for day, positions in found if len(positions)]
