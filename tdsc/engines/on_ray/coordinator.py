"""The one actor that all workers of a scoring run ask before they begin a piece of work."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy as OnNode

from tdsc.errors import InputError
from tdsc.storage import StoragePath
from tdsc.store.already_scored import Claim, ScoredRecords
from tdsc.store.layout import Store

RESTARTS = 3
FILES_NAMED = 20


class Coordinator:
    """Knows which records have scores, and how many workers have died on each piece of work."""

    def __init__(self, store: Store, earlier_chunks: Sequence[StoragePath]) -> None:
        self.store, self.earlier_chunks, self.unfinished = store, earlier_chunks, Counter[str]()

    @cached_property
    def scored(self) -> ScoredRecords:
        return ScoredRecords(self.store, self.earlier_chunks)

    def claim(self, chunk: str, days: list[str], hashes: list[str]) -> Claim:
        return self.scored.claim(chunk, days, hashes)

    def begin(self, work: str) -> int:
        """Gives the number of attempts before this one that never finished."""
        self.unfinished[work] += 1
        return self.unfinished[work] - 1

    def finish(self, work: str) -> None:
        del self.unfinished[work]


def start_coordinator(store: Store, earlier_chunks: Sequence[StoragePath]) -> Any:
    """One that restarts has forgotten this run's records, which are then scored again."""
    actor = ray.remote(num_cpus=0, max_restarts=RESTARTS, max_task_retries=-1)(Coordinator)
    here = OnNode(ray.get_runtime_context().get_node_id(), soft=True)
    return actor.options(scheduling_strategy=here).remote(store, earlier_chunks)


def claim(coordinator: Any, chunk: str, days: list[str], hashes: list[str]) -> Claim:
    return ray.get(coordinator.claim.remote(chunk, days, hashes))


@contextmanager
def attempt(coordinator: Any, verb: str, name: str, files: Sequence[str]) -> Iterator[None]:
    """Ray Data retries the work of a dead worker without end. An error is the way to stop it."""
    work = f"{verb} {name}"
    if (deaths := ray.get(coordinator.begin.remote(work))) > RESTARTS:
        others = f" and {len(files) - FILES_NAMED:,} more" if files[FILES_NAMED:] else ""
        raise InputError(
            f"{', '.join(files[:FILES_NAMED])}{others}: {deaths} workers in a row died while "
            f"{verb} posts from here. Give the workers more memory, or move this out of the "
            "input. The next run reuses what is scored."
        )
    yield
    ray.get(coordinator.finish.remote(work))
