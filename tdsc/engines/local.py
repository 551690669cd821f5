"""Runs the scoring pipeline in this process alone."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from tdsc.config.scoring import EngineConfig
from tdsc.readers.chunks import Chunk
from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.source_file import Source
from tdsc.scoring.chunk_worker import Worker
from tdsc.scoring.stored_posts import StoredPosts, read_sources
from tdsc.storage import StoragePath
from tdsc.store.merging.already_scored import ClaimRecords, ScoredRecords
from tdsc.store.merging.hashed_records import posts_table
from tdsc.store.merging.staging import StagedChunk
from tdsc.store.reader import Store


class LocalEngine:
    """The engine that works in this process. Only the model and DuckDB use several cores."""

    def __init__(self, config: EngineConfig) -> None:
        self.threads = config.workers or os.cpu_count() or 1

    def score(
        self,
        sources: Sequence[Source | StoredPosts],
        store: Store,
        earlier_chunks: Sequence[StoragePath],
    ) -> Iterator[tuple[ReadCounts, StagedChunk]]:
        """Score the sources chunk by chunk, and yield each chunk's counts and file of results."""
        claim = ScoredRecords(store, earlier_chunks).claim
        return self.score_chunks(read_sources(sources), store, claim)

    def score_chunks(
        self, chunks: Iterator[Chunk], store: Store, claim: ClaimRecords
    ) -> Iterator[tuple[ReadCounts, StagedChunk]]:
        """Score each chunk in turn, but only the posts that `claim` leaves to it."""
        worker = Worker(store, claim, self.threads)
        for chunk in chunks:
            yield chunk.counts, worker(chunk.name, posts_table(chunk.posts, chunk.files))

    def map(self, function: Callable[[Any], Any], items: list[Any]) -> Iterable[Any]:
        """Call a function on each item in turn."""
        return map(function, items)
