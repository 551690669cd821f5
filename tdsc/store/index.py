"""index/: hashes of the ids that each day's records name, so that a run opens few days."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from tdsc.store.layout import Store
from tdsc.store.matching import all_ids

DAYS_READ_AT_ONCE = 8


def id_hashes(ids: Iterable[str]) -> np.ndarray:
    """Sorted, and each once."""
    digests = b"".join(hashlib.blake2b(x.encode(), digest_size=8).digest() for x in ids)
    return np.unique(np.frombuffer(digests, "<i8"))


def index_of(records: pa.Table) -> pa.Table:
    originals = records["retweet_of"].drop_null().unique()
    return pa.table({"hash": id_hashes([*all_ids(records).to_pylist(), *originals.to_pylist()])})


def look_up(store: Store, hashes: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Each stored day that has some of these sorted hashes, and their places."""

    def places_on(day: str) -> np.ndarray:
        own = store.read_day("index", day)["hash"].to_numpy()
        places = hashes.searchsorted(own).clip(max=len(hashes) - 1)
        return places[hashes[places] == own]

    days = list(store.manifest.days) if len(hashes) else []
    with ThreadPoolExecutor(DAYS_READ_AT_ONCE) as pool:
        found = zip(days, pool.map(places_on, days), strict=True)
        yield from ((day, places) for day, places in found if len(places))


def days_naming(store: Store, ids: Iterable[str]) -> set[str]:
    return {day for day, _ in look_up(store, id_hashes(ids))}


def linked_days(store: Store, staged: dict[str, np.ndarray]) -> set[tuple[str, str]]:
    """Pairs of a staged day and a staged or stored one that share an id. `staged` has hashes."""
    names = list(staged)
    hashes = np.concatenate([np.zeros(0, np.int64), *staged.values()])
    days = np.repeat(np.arange(len(names), dtype=np.int32), [len(x) for x in staged.values()])
    order = hashes.argsort(kind="stable")
    hashes, days = hashes[order], days[order]
    distinct, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
    shared = zip(firsts[counts > 1].tolist(), counts[counts > 1].tolist(), strict=True)
    groups = {tuple(days[first : first + count].tolist()) for first, count in shared}
    pairs = {(names[a], names[b]) for group in groups for a in group for b in group}
    for stored, places in look_up(store, distinct):
        own = set(days[firsts[places]].tolist())
        own |= {day for group in groups if group[0] in own for day in group}
        pairs |= {(names[day], stored) for day in own}
    return pairs
