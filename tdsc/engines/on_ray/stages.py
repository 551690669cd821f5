"""The steps of the scoring pipeline as Ray Data calls them. A row is one chunk of posts.

An actor loads its models with its first chunk and not in its constructor, because the errors of a
task reach the driver as they are. The models are imported only then, too, so that the driver and
the readers do without torch.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from tdsc.engines.on_ray.coordinator import attempt, claim
from tdsc.engines.on_ray.devices import describe_worker, worker_device
from tdsc.mentions.finder import FoundMention
from tdsc.readers.source_file import Source
from tdsc.scoring.chunk_worker import Worker, filter_chunk, loading_models
from tdsc.scoring.mention_finder import Finder
from tdsc.scoring.stored_posts import StoredPosts, read_sources
from tdsc.store.merging.already_scored import Claim
from tdsc.store.merging.hashed_records import posts_table
from tdsc.store.merging.staging import StagedChunk, stage
from tdsc.store.reader import Store

if TYPE_CHECKING:
    from tdsc.scoring.mention_scorer import Packer, Scorer


def read(
    batch: pa.Table, sources: Sequence[Source | StoredPosts], coordinator: Any
) -> Iterator[pa.Table]:
    """Read the sources whose indices are in the batch's `id`, and yield a row for each chunk."""

    def sources_in_attempts() -> Iterator[Source | StoredPosts]:
        """Yield each source, and have the coordinator count a worker that dies while reading it."""
        for index in batch["id"].to_pylist():
            with attempt(coordinator, "reading", str(index), [sources[index].name]):
                yield sources[index]

    for chunk in read_sources(sources_in_attempts()):
        yield pa.table(
            {
                "name": [chunk.name],
                "files": pa.array([list(dict.fromkeys(chunk.files))], pa.list_(pa.string())),
                "posts": _nest_table(posts_table(chunk.posts, chunk.files)),
                "counts": [chunk.counts.model_dump_json()],
            }
        )


class FindAndScore:
    """The CPU actor that both finds and scores mentions, so that no two pools need balancing."""

    def __init__(self, store: Store, coordinator: Any) -> None:
        self.coordinator = coordinator
        self.worker = Worker(store, partial(claim, coordinator))

    def __call__(self, chunks: pa.Table) -> Iterator[pa.Table]:
        """Score each chunk into a file of results, and yield a row that tells the driver of it."""
        for chunk in chunks.to_struct_array():
            with _attempt_chunk(self.coordinator, "scoring", chunk):
                staged = self.worker(chunk["name"].as_py(), _unnest_table(chunk["posts"]))
            yield _result_row(chunk, staged, [f"Scoring in {describe_worker('cpu')}"])


class Find:
    """The CPU actor that finds the mentions in a chunk's new texts, and packs them for a GPU."""

    def __init__(self, store: Store, coordinator: Any) -> None:
        self.store = store
        self.coordinator = coordinator

    @cached_property
    def models(self) -> tuple[Finder, "Packer"]:
        """The store's mention finder, and the maker of batches for a GPU, loaded on first use."""
        with loading_models():
            from tdsc.scoring.mention_scorer import Packer

            return Finder(self.store), Packer(self.store)

    def __call__(self, chunks: pa.Table) -> Iterator[pa.Table]:
        """Yield a row for each chunk, with its records, mentions and batches for a GPU."""
        claim_records = partial(claim, self.coordinator)
        for chunk in chunks.to_struct_array():
            with _attempt_chunk(self.coordinator, "finding the mentions in", chunk):
                finder, packer = self.models
                records, claimed, texts = filter_chunk(
                    self.store, claim_records, chunk["name"].as_py(), _unnest_table(chunk["posts"])
                )
                distinct = list(dict.fromkeys(texts))
                found = finder.find(distinct)
                packed = packer.pack(distinct, found)
            yield pa.table(
                {
                    **{key: pa.repeat(chunk[key], 1) for key in ("name", "files", "counts")},
                    "worker": [f"Finding mentions in {describe_worker('cpu')}"],
                    "records": _nest_table(records),
                    "found": [json.dumps([claimed, texts, found])],
                    "packed": pa.array([packed], pa.list_(pa.large_binary())),
                }
            )


class Score:
    """The GPU actor that scores the batches that `Find` has prepared, and saves the results."""

    def __init__(self, store: Store, coordinator: Any, mixed_precision: bool) -> None:
        self.store = store
        self.coordinator = coordinator
        self.mixed_precision = mixed_precision

    @cached_property
    def scorer(self) -> "Scorer":
        """The store's sentiment model on this worker's device, loaded on first use."""
        with loading_models():
            from tdsc.scoring.mention_scorer import Scorer

            return Scorer(self.store, worker_device(), self.mixed_precision)

    def __call__(self, chunks: pa.Table) -> Iterator[pa.Table]:
        """Score each prepared chunk into a file, and yield a row that tells the driver of it."""
        for chunk in chunks.to_struct_array():
            with _attempt_chunk(self.coordinator, "scoring", chunk):
                staged = self._score_and_stage(chunk)
            this_worker = f"Scoring in {describe_worker(worker_device())}"
            yield _result_row(chunk, staged, [chunk["worker"].as_py(), this_worker])

    def _score_and_stage(self, chunk: pa.StructScalar) -> StagedChunk:
        """Run the model on a chunk's serialised batches, and save the results for the merge."""
        claimed, texts, found_as_lists = json.loads(chunk["found"].as_py())
        distinct = list(dict.fromkeys(texts))
        found = [
            None if mentions is None else [FoundMention(*fields) for fields in mentions]
            for mentions in found_as_lists
        ]
        scores = self.scorer.score_packed(distinct, found, chunk["packed"].as_py())
        rows_by_text = dict(zip(distinct, scores, strict=True))
        rows = [rows_by_text[text] for text in texts]
        return stage(self.store, _unnest_table(chunk["records"]), Claim(*claimed), rows)


def _attempt_chunk(
    coordinator: Any, verb: str, chunk: pa.StructScalar
) -> AbstractContextManager[None]:
    """Count a `with` block as one attempt at a chunk, to fail if workers keep dying on it."""
    return attempt(coordinator, verb, chunk["name"].as_py(), chunk["files"].as_py())


def _result_row(chunk: pa.StructScalar, staged: StagedChunk, workers: list[str]) -> pa.Table:
    """Return the row that tells the driver a chunk's counts, file of results and workers."""
    return pa.table(
        {"counts": [chunk["counts"].as_py()], "staged": [json.dumps(staged)], "workers": [workers]}
    )


def _nest_table(table: pa.Table) -> pa.Array:
    """Return a whole table as a column of one cell, so that a chunk travels as one row."""
    return pa.ListArray.from_arrays([0, len(table)], table.to_struct_array().combine_chunks())


def _unnest_table(rows: pa.ListScalar) -> pa.Table:
    """Return the table that `_nest_table` put into one cell."""
    return pa.Table.from_struct_array(rows.values)
