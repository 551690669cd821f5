"""The steps of the scoring pipeline as Ray Data calls them. A row is one chunk of posts.

Each loads its models in a task, whose errors reach the driver as they are. Models are imported
there too, so that the driver and the readers do without torch.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from tdsc.engines.on_ray.coordinator import attempt, claim
from tdsc.engines.on_ray.devices import describe_worker, own_device
from tdsc.mentions.finder import Found
from tdsc.readers.sources import Source
from tdsc.scoring.finding import Finder
from tdsc.scoring.stored_posts import StoredPosts, read_sources
from tdsc.scoring.worker import Worker, filter_chunk, loading_models
from tdsc.store.already_scored import Claim
from tdsc.store.layout import Store
from tdsc.store.staging import Staged, posts_table, stage

if TYPE_CHECKING:
    from tdsc.scoring.scorer import Packer, Scorer


def read(
    batch: pa.Table, sources: Sequence[Source | StoredPosts], coordinator: Any
) -> Iterator[pa.Table]:
    def in_turn() -> Iterator[Source | StoredPosts]:
        for index in batch["id"].to_pylist():
            with attempt(coordinator, "reading", str(index), [sources[index].name]):
                yield sources[index]

    for chunk in read_sources(in_turn()):
        yield pa.table(
            {
                "name": [chunk.name],
                "files": pa.array([list(dict.fromkeys(chunk.files))], pa.list_(pa.string())),
                "posts": _in_one_row(posts_table(chunk.posts, chunk.files)),
                "counts": [chunk.counts.model_dump_json()],
            }
        )


class FindAndScore:
    """Finds and scores mentions in one CPU actor, as one pool needs no balancing."""

    def __init__(self, store: Store, coordinator: Any) -> None:
        self.coordinator, self.worker = coordinator, Worker(store, partial(claim, coordinator))

    def __call__(self, chunks: pa.Table) -> Iterator[pa.Table]:
        for chunk in chunks.to_struct_array():
            with _attempt(self.coordinator, "scoring", chunk):
                staged = self.worker(chunk["name"].as_py(), _table(chunk["posts"]))
            yield _result(chunk, staged, [f"Scoring in {describe_worker('cpu')}"])


class Find:
    """Finds the mentions in a chunk's new texts, and makes batches that are ready for a GPU."""

    def __init__(self, store: Store, coordinator: Any) -> None:
        self.store, self.coordinator = store, coordinator

    @cached_property
    def models(self) -> tuple[Finder, "Packer"]:
        with loading_models():
            from tdsc.scoring.scorer import Packer

            return Finder(self.store), Packer(self.store)

    def __call__(self, chunks: pa.Table) -> Iterator[pa.Table]:
        claim_records = partial(claim, self.coordinator)
        for chunk in chunks.to_struct_array():
            with _attempt(self.coordinator, "finding the mentions in", chunk):
                finder, packer = self.models
                records, claimed, texts = filter_chunk(
                    self.store, claim_records, chunk["name"].as_py(), _table(chunk["posts"])
                )
                distinct = list(dict.fromkeys(texts))
                found = finder.find(distinct)
                packed = packer.pack(distinct, found)
            yield pa.table(
                {
                    **{key: pa.repeat(chunk[key], 1) for key in ("name", "files", "counts")},
                    "worker": [f"Finding mentions in {describe_worker('cpu')}"],
                    "records": _in_one_row(records),
                    "found": [json.dumps([claimed, texts, found])],
                    "packed": pa.array([packed], pa.list_(pa.large_binary())),
                }
            )


class Score:
    """Scores and stages, in a GPU actor, what `Find` has prepared."""

    def __init__(self, store: Store, coordinator: Any, mixed_precision: bool) -> None:
        self.store, self.coordinator, self.mixed_precision = store, coordinator, mixed_precision

    @cached_property
    def scorer(self) -> "Scorer":
        with loading_models():
            from tdsc.scoring.scorer import Scorer

            return Scorer(self.store, own_device(), self.mixed_precision)

    def __call__(self, chunks: pa.Table) -> Iterator[pa.Table]:
        for chunk in chunks.to_struct_array():
            with _attempt(self.coordinator, "scoring", chunk):
                staged = self._stage(chunk)
            own = f"Scoring in {describe_worker(own_device())}"
            yield _result(chunk, staged, [chunk["worker"].as_py(), own])

    def _stage(self, chunk: pa.StructScalar) -> Staged:
        claimed, texts, listed = json.loads(chunk["found"].as_py())
        distinct = list(dict.fromkeys(texts))
        found = [own and [Found(*mention) for mention in own] for own in listed]
        scores = self.scorer.score_packed(distinct, found, chunk["packed"].as_py())
        mentions = map(dict(zip(distinct, scores, strict=True)).__getitem__, texts)
        return stage(self.store, _table(chunk["records"]), Claim(*claimed), mentions)


def _attempt(coordinator: Any, verb: str, chunk: pa.StructScalar) -> AbstractContextManager[None]:
    return attempt(coordinator, verb, chunk["name"].as_py(), chunk["files"].as_py())


def _result(chunk: pa.StructScalar, staged: Staged, workers: list[str]) -> pa.Table:
    return pa.table(
        {"counts": [chunk["counts"].as_py()], "staged": [json.dumps(staged)], "workers": [workers]}
    )


def _in_one_row(table: pa.Table) -> pa.Array:
    return pa.ListArray.from_arrays([0, len(table)], table.to_struct_array().combine_chunks())


def _table(rows: pa.ListScalar) -> pa.Table:
    return pa.Table.from_struct_array(rows.values)
