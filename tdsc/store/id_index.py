"""index/: hashes of the ids that each day's records name, so that a run opens few days."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.identity.by_id import accounts_of, all_ids
from tdsc.store.layout import Store

INDEX = pa.schema({"hash": pa.int64()})
DAYS_READ_AT_ONCE = 8
BYTES_IN_A_TASK = 256 * 2**20

HAS_ROUNDED_IDS, HAS_UNLINKED_RETWEETS = "(rounded ids)", "(retweets with no original's id)"
"""The index has these marks too, for the days on which a purge may be in doubt."""

MapTasks = Callable[[Callable[[Any], Any], list[Any]], Iterable[Any]]
"""An engine's `map`: calls a function on each item, wherever it likes, and keeps their order."""


def distinct(parts: Iterable[np.ndarray]) -> np.ndarray:
    """Hashes, sorted and each once. This is many times quicker than `np.unique`."""
    hashes = np.sort(np.concatenate([np.zeros(0, np.int64), *parts]))
    return hashes[np.concatenate([[True], hashes[1:] != hashes[:-1]])[: len(hashes)]]


def id_hashes(ids: Iterable[str]) -> np.ndarray:
    digests = b"".join(hashlib.blake2b(x.encode(), digest_size=8).digest() for x in ids)
    return distinct([np.frombuffer(digests, "<i8")])


def index_of(records: pa.Table) -> pa.Table:
    others = [
        pc.list_flatten(records["original_ids"]),
        records["original_key"],
        accounts_of(records),
    ]
    names = [name for column in others for name in column.drop_null().unique().to_pylist()]
    return pa.table(
        {"hash": id_hashes([*all_ids(records).to_pylist(), *names, *marks_of(records)])}
    )


def marks_of(records: pa.Table) -> set[str]:
    has_no_original = pc.equal(pc.list_value_length(records["original_ids"]), 0)
    flags = {
        HAS_ROUNDED_IDS: records["rounded_id"].is_valid(),
        HAS_UNLINKED_RETWEETS: pc.and_(records["is_retweet"], has_no_original),
    }
    return {mark for mark, applies in flags.items() if pc.any(applies).as_py()}


def look_up(store: Store, hashes: np.ndarray, map_tasks: MapTasks) -> list[tuple[str, np.ndarray]]:
    """Each stored day that has some of these sorted hashes, and their places."""
    groups: dict[int, list[str]] = {}
    size = 0
    for name, day in store.manifest.days.items() if len(hashes) else ():
        groups.setdefault(size // BYTES_IN_A_TASK, []).append(name)
        size += day.posts * hashes.itemsize
    found = map_tasks(partial(_look_up, store, hashes), list(groups.values()))
    return [pair for pairs in found for pair in pairs]


def _look_up(store: Store, hashes: np.ndarray, days: list[str]) -> list[tuple[str, np.ndarray]]:
    def places_on(day: str) -> np.ndarray:
        own = store.read_day("index", day)["hash"].to_numpy()
        places = hashes.searchsorted(own).clip(max=len(hashes) - 1)
        return places[hashes[places] == own]

    with ThreadPoolExecutor(DAYS_READ_AT_ONCE) as pool:
        found = zip(days, pool.map(places_on, days), strict=True)
        return [(day, places) for day, places in found if len(places)]


def days_naming(store: Store, ids: Iterable[str], map_tasks: MapTasks = map) -> set[str]:
    return {day for day, _ in look_up(store, id_hashes(ids), map_tasks)}


def days_by_mark(
    store: Store, ids: Iterable[str], marks: Collection[str], map_tasks: MapTasks
) -> tuple[set[str], dict[str, set[str]]]:
    """Return the `days_naming` these ids, and the days that have each mark, from one reading."""
    hashes = id_hashes([*ids, *marks])
    mark_at = {int(hashes.searchsorted(id_hashes([mark])[0])): mark for mark in marks}
    naming, marked = set(), {mark: set[str]() for mark in marks}
    for day, places in look_up(store, hashes, map_tasks):
        is_mark = np.isin(places, list(mark_at))
        naming |= set() if is_mark.all() else {day}
        for place in places[is_mark].tolist():
            marked[mark_at[place]].add(day)
    return naming, marked


def linked_days(
    store: Store, staged: dict[str, np.ndarray], map_tasks: MapTasks
) -> set[tuple[str, str]]:
    """Pairs of a staged day and a staged or stored one that share an id. `staged` has hashes."""
    names = list(staged)
    hashes = np.concatenate([np.zeros(0, np.int64), *staged.values()])
    days = np.repeat(np.arange(len(names), dtype=np.int32), [len(x) for x in staged.values()])
    order = hashes.argsort(kind="stable")
    hashes, days = hashes[order], days[order]
    each_once, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
    shared = zip(firsts[counts > 1].tolist(), counts[counts > 1].tolist(), strict=True)
    groups = {tuple(days[first : first + count].tolist()) for first, count in shared}
    pairs = {(names[a], names[b]) for group in groups for a in group for b in group}
    for stored, places in look_up(store, each_once, map_tasks):
        own = set(np.unique(days[firsts[places]]).tolist())
        own |= {day for group in groups if group[0] in own for day in group}
        pairs |= {(names[day], stored) for day in own}
    return pairs
