"""The steps of the scoring pipeline as Ray Data calls them. A row is one chunk of posts.

Each loads its models in a task, whose errors reach the driver as they are. Models are imported
there too, so that the driver and the readers do without torch.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import ray

from tdsc.engines.on_ray.cluster import own_device
from tdsc.mentions.finder import Found
from tdsc.posts.sources import Source
from tdsc.scoring.finding import Finder
from tdsc.scoring.stored_posts import StoredPosts, read_sources
from tdsc.scoring.worker import Worker, filter_chunk, loading_models
from tdsc.storage import StoragePath
from tdsc.store.layout import Store
from tdsc.store.scored import Claim, ScoredRecords
from tdsc.store.staging import posts_table, stage

if TYPE_CHECKING:
    from tdsc.scoring.scorer import Packer, Scorer


def read(batch: pa.Table, sources: Sequence[Source | StoredPosts]) -> Iterator[pa.Table]:
    for chunk in read_sources(sources[index] for index in batch["id"].to_pylist()):
        posts = _in_one_row(posts_table(chunk.posts, chunk.files))
        yield pa.table(
            {"name": [chunk.name], "posts": posts, "counts": [chunk.counts.model_dump_json()]}
        )


class Claims:
    """The run's one `ScoredRecords`, as an actor."""

    def __init__(self, store: Store, earlier_chunks: Sequence[StoragePath]) -> None:
        self.store, self.earlier_chunks = store, earlier_chunks

    @cached_property
    def scored(self) -> ScoredRecords:
        return ScoredRecords(self.store, self.earlier_chunks)

    def claim(self, chunk: str, days: list[str], hashes: list[str]) -> Claim:
        return self.scored.claim(chunk, days, hashes)


class FindAndScore:
    """Finds and scores mentions in one CPU actor, as one pool needs no balancing."""

    def __init__(self, store: Store, claims: Any) -> None:
        self.worker = Worker(store, partial(_claim, claims))

    def __call__(self, chunks: pa.Table) -> pa.Table:
        staged = map(self.worker, chunks["name"].to_pylist(), _tables(chunks["posts"]))
        return pa.table({"counts": chunks["counts"], "staged": list(map(json.dumps, staged))})


class Find:
    """Finds the mentions in a chunk's new texts, and makes batches that are ready for a GPU."""

    def __init__(self, store: Store, claims: Any) -> None:
        self.store, self.claim_records = store, partial(_claim, claims)

    @cached_property
    def models(self) -> tuple[Finder, "Packer"]:
        with loading_models():
            from tdsc.scoring.scorer import Packer

            return Finder(self.store), Packer(self.store)

    def __call__(self, chunks: pa.Table) -> Iterator[pa.Table]:
        finder, packer = self.models
        for row, posts in enumerate(_tables(chunks["posts"])):
            name = chunks["name"][row].as_py()
            records, claim, texts = filter_chunk(self.store, self.claim_records, name, posts)
            distinct = list(dict.fromkeys(texts))
            found = finder.find(distinct)
            yield pa.table(
                {
                    "counts": chunks["counts"].slice(row, 1),
                    "records": _in_one_row(records),
                    "found": [json.dumps([claim, texts, found])],
                    "packed": pa.array([packer.pack(distinct, found)], pa.list_(pa.large_binary())),
                }
            )


class Score:
    """Scores and stages, in a GPU actor, what `Find` has prepared."""

    def __init__(self, store: Store, mixed_precision: bool) -> None:
        self.store, self.mixed_precision = store, mixed_precision

    @cached_property
    def scorer(self) -> "Scorer":
        with loading_models():
            from tdsc.scoring.scorer import Scorer

            return Scorer(self.store, own_device(), self.mixed_precision)

    def __call__(self, chunks: pa.Table) -> pa.Table:
        staged = []
        for row, records in enumerate(_tables(chunks["records"])):
            claim, texts, listed = json.loads(chunks["found"][row].as_py())
            distinct = list(dict.fromkeys(texts))
            found = [own and [Found(*mention) for mention in own] for own in listed]
            scores = self.scorer.score_packed(distinct, found, chunks["packed"][row].as_py())
            mentions = map(dict(zip(distinct, scores, strict=True)).__getitem__, texts)
            staged.append(json.dumps(stage(self.store, records, Claim(*claim), mentions)))
        return pa.table({"counts": chunks["counts"], "staged": staged})


def _claim(claims: Any, chunk: str, days: list[str], hashes: list[str]) -> Claim:
    return ray.get(claims.claim.remote(chunk, days, hashes))


def _in_one_row(table: pa.Table) -> pa.Array:
    return pa.ListArray.from_arrays([0, len(table)], table.to_struct_array().combine_chunks())


def _tables(column: pa.ChunkedArray) -> Iterator[pa.Table]:
    return (pa.Table.from_struct_array(row.values) for row in column)
