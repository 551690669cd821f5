"""Runs the scoring pipeline on this machine's cores, without Ray.

    files ─ read, filter (this process) ─▶ find, score, stage (workers) ─▶ this process

The same workers then run the merge's tasks.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from itertools import chain
from math import ceil
from typing import Any

from tdsc.config.scoring import EngineConfig
from tdsc.engines.dead_workers import too_many_deaths
from tdsc.engines.local import LocalEngine
from tdsc.engines.machine import usable_cores, workers_that_fit
from tdsc.engines.process_pool import ProcessPool, WorkerDied
from tdsc.readers.chunks import CHUNK_RECORDS, Chunk
from tdsc.readers.read_counts import ReadCounts
from tdsc.scoring.chunk_worker import (
    FilteredChunk,
    TextScorer,
    collect_garbage_seldom,
    filter_chunk,
)
from tdsc.store.merging.already_scored import ClaimRecords
from tdsc.store.merging.hashed_records import posts_table
from tdsc.store.merging.staging import StagedChunk, stage
from tdsc.store.reader import Store

# A worker is started for each so many records or characters. With less, it would spend its time on
# loading the models, or on waiting for the others.
RECORDS_FOR_A_WORKER = 2_000
CHARACTERS_FOR_A_WORKER = 1_000_000

CHUNKS_AHEAD_FOR_A_WORKER = 3
"""So many chunks for each worker are read and not yet done, at most."""

_scorer_of_store: dict[str, TextScorer] = {}
"""In a worker, the models that it has loaded, by their store's folder."""


class CoresEngine(LocalEngine):
    """The engine that reads in this process and scores in one worker for each core.

    An input too small for two workers is scored in this process. The workers end when `until_done`
    closes.
    """

    def __init__(self, config: EngineConfig, until_done: ExitStack) -> None:
        super().__init__(config)
        self._asked_for = config.workers
        self._pool: ProcessPool | None = None
        until_done.callback(self._stop_workers)

    def score_chunks(
        self, chunks: Iterator[Chunk], store: Store, claim: ClaimRecords
    ) -> Iterator[tuple[ReadCounts, StagedChunk]]:
        """Score the chunks on as many workers as they can keep busy, and yield them in order."""
        first_chunks, workers = self._read_ahead(chunks)
        chunks = chain(first_chunks, chunks)
        if workers > 1:
            return self._score_on_workers(chunks, store, claim, workers)
        return super().score_chunks(chunks, store, claim)

    def map(self, function: Callable[[Any], Any], items: list[Any]) -> Iterable[Any]:
        """Call a function on each item, on the workers if they have been started."""
        if self._pool is None or len(items) < 2:
            return super().map(function, items)
        calls = [self._pool.submit(function, item) for item in items]
        try:
            return [call.result() for call in calls]
        except BaseException:
            self._stop_workers()  # before the caller lets go of the store
            raise

    def _read_ahead(self, chunks: Iterator[Chunk]) -> tuple[list[Chunk], int]:
        """Take chunks until it is clear how many workers the input is worth, and return both."""
        taken = []
        records = characters = workers = 0
        for chunk in chunks:
            taken.append(chunk)
            records += min(chunk.counts.posts_read, CHUNK_RECORDS)  # a bookmark may add more
            characters += chunk.characters
            workers = max(records // RECORDS_FOR_A_WORKER, characters // CHARACTERS_FOR_A_WORKER)
            if workers > 1 and workers >= (most := self._asked_for or workers_that_fit()):
                return taken, most
        return taken, workers

    def _score_on_workers(
        self, chunks: Iterator[Chunk], store: Store, claim: ClaimRecords, workers: int
    ) -> Iterator[tuple[ReadCounts, StagedChunk]]:
        """Start so many workers, and keep them supplied with chunks. Spare cores run threads."""
        self._stop_workers()
        self._pool = pool = ProcessPool(workers)
        threads = ceil((self._asked_for or usable_cores()) / workers)
        collect_garbage_seldom()
        under_way: deque[tuple[Chunk, Future]] = deque()
        try:
            for chunk in chunks:
                posts = posts_table(chunk.posts, chunk.files)
                filtered = filter_chunk(store, claim, chunk.name, posts)
                under_way.append((chunk, pool.submit(_score_and_stage, store, filtered, threads)))
                if len(under_way) >= workers * CHUNKS_AHEAD_FOR_A_WORKER:
                    yield _when_done(*under_way.popleft())
            while under_way:
                yield _when_done(*under_way.popleft())
        except BaseException:
            self._stop_workers()  # before the caller lets go of the store
            raise

    def _stop_workers(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None


def _when_done(chunk: Chunk, scoring: Future) -> tuple[ReadCounts, StagedChunk]:
    """Wait until a chunk is scored, and return its counts and its file of results."""
    try:
        return chunk.counts, scoring.result()
    except WorkerDied:
        raise too_many_deaths("scoring", list(dict.fromkeys(chunk.files))) from None


def _score_and_stage(store: Store, chunk: FilteredChunk, threads: int) -> StagedChunk:
    """In a worker, score a chunk's new posts and write the chunk to a staged file."""
    scorer = _scorer_of_store.setdefault(str(store.folder), TextScorer(store, threads))
    return stage(store, chunk.records, chunk.claim, scorer.mentions(chunk.texts))
