"""The one actor that all workers of a scoring run ask before they begin a piece of work."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy as OnNode

from tdsc.engines.dead_workers import MAX_RESTARTS, too_many_deaths
from tdsc.storage import StoragePath
from tdsc.store.merging.already_scored import Claim, ScoredRecords
from tdsc.store.reader import Store


class Coordinator:
    """The actor that knows which records have scores, and how many workers died on each task."""

    def __init__(self, store: Store, earlier_chunks: Sequence[StoragePath]) -> None:
        self.store = store
        self.earlier_chunks = earlier_chunks
        self.unfinished_attempts = Counter[str]()

    @cached_property
    def scored(self) -> ScoredRecords:
        """The index of the records that have scores, built on first use."""
        return ScoredRecords(self.store, self.earlier_chunks)

    def claim(self, chunk: str, days: list[str], hashes: list[str]) -> Claim:
        """Return which of a chunk's records still need scores, and reserve them for that chunk."""
        return self.scored.claim(chunk, days, hashes)

    def begin(self, work: str) -> int:
        """Note an attempt at the named task, and return how many earlier ones never finished."""
        self.unfinished_attempts[work] += 1
        return self.unfinished_attempts[work] - 1

    def finish(self, work: str) -> None:
        """Note that the named task is done, and forget the count of attempts at it."""
        del self.unfinished_attempts[work]


def start_coordinator(store: Store, earlier_chunks: Sequence[StoragePath]) -> Any:
    """Start the run's `Coordinator`, on this node if possible, and return its handle.

    If it dies and is restarted, it has forgotten this run's records, so repeats are scored again.
    """
    actor = ray.remote(num_cpus=0, max_restarts=MAX_RESTARTS, max_task_retries=-1)(Coordinator)
    here = OnNode(ray.get_runtime_context().get_node_id(), soft=True)
    return actor.options(scheduling_strategy=here).remote(store, earlier_chunks)


def claim(coordinator: Any, chunk: str, days: list[str], hashes: list[str]) -> Claim:
    """Ask the coordinator actor which of a chunk's records need scores, and reserve those for it.

    Each record is given by its day and its hash. This waits for the answer.
    """
    return ray.get(coordinator.claim.remote(chunk, days, hashes))


@contextmanager
def attempt(coordinator: Any, verb: str, name: str, files: Sequence[str]) -> Iterator[None]:
    """Count the `with` block as one attempt at a task, and fail if too many workers died on it.

    Ray Data retries the work of a dead worker without end, and only an error stops it. `verb` and
    `name` identify the task, as "scoring" and a chunk's name do. The error names the `files` that
    its posts come from.
    """
    work = f"{verb} {name}"
    deaths = ray.get(coordinator.begin.remote(work))
    if deaths > MAX_RESTARTS:
        raise too_many_deaths(verb, files)
    yield
    ray.get(coordinator.finish.remote(work))
