"""The steps of the scoring pipeline as Ray Data calls them. A row is one chunk of posts.

Each loads its models in its first task, whose errors reach the driver as they are. Models are
imported there too, so that the driver and the readers do without torch.
"""

import gc
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

import pyarrow as pa

from tdsc.engines.on_ray.cluster import own_device
from tdsc.mentions.finder import Found
from tdsc.posts.sources import Source
from tdsc.scoring.finding import Finder
from tdsc.scoring.stored_posts import StoredPosts, read_sources
from tdsc.store.layout import Store
from tdsc.store.staging import posts_table, stage

if TYPE_CHECKING:
    from tdsc.scoring.scorer import Packer, Scorer
    from tdsc.scoring.worker import Worker

_FOUND = pa.struct(
    {"start": pa.int32(), "end": pa.int32(), "target": pa.string(), "target_type": pa.string()}
)


def read(batch: pa.Table, sources: Sequence[Source | StoredPosts]) -> Iterator[pa.Table]:
    for chunk in read_sources(sources[index] for index in batch["id"].to_pylist()):
        posts = posts_table(chunk.posts, chunk.files).to_struct_array().combine_chunks()
        nested = pa.ListArray.from_arrays([0, len(posts)], posts)
        yield pa.table({"posts": nested, "counts": [chunk.counts.model_dump_json()]})


class FindAndScore:
    """Without GPUs both steps want the same thing, and one pool needs no balancing."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @cached_property
    def worker(self) -> "Worker":
        with _loading_models():
            from tdsc.scoring.worker import Worker

            return Worker(self.store)

    def __call__(self, chunks: pa.Table) -> pa.Table:
        staged = [json.dumps(self.worker(posts)) for posts in _posts(chunks)]
        return pa.table({"counts": chunks["counts"], "staged": staged})


class Find:
    """Adds the mentions in a chunk's distinct texts, and batches that are ready for a GPU."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @cached_property
    def steps(self) -> tuple[Finder, "Packer"]:
        with _loading_models():
            from tdsc.scoring.scorer import Packer

            return Finder(self.store), Packer(self.store)

    def __call__(self, chunks: pa.Table) -> pa.Table:
        finder, packer = self.steps
        texts = [posts["text"].unique().to_pylist() for posts in _posts(chunks)]
        found = list(map(finder.find, texts))
        packed = pa.array(map(packer.pack, texts, found), pa.list_(pa.large_binary()))
        chunks = chunks.append_column("found", pa.array(found, pa.list_(pa.list_(_FOUND))))
        return chunks.append_column("packed", packed)


class Score:
    def __init__(self, store: Store, mixed_precision: bool) -> None:
        self.store, self.mixed_precision = store, mixed_precision

    @cached_property
    def scorer(self) -> "Scorer":
        with _loading_models():
            from tdsc.scoring.scorer import Scorer

            return Scorer(self.store, own_device(), self.mixed_precision)

    def __call__(self, chunks: pa.Table) -> pa.Table:
        staged = []
        for posts, listed, packed in zip(
            _posts(chunks), chunks["found"], chunks["packed"], strict=True
        ):
            texts = posts["text"].unique().to_pylist()
            found = [own and [Found(**mention) for mention in own] for own in listed.as_py()]
            rows = dict(
                zip(texts, self.scorer.score_packed(texts, found, packed.as_py()), strict=True)
            )
            mentions = [rows[text] for text in posts["text"].to_pylist()]
            staged.append(json.dumps(stage(self.store, posts, mentions)))
        return pa.table({"counts": chunks["counts"], "staged": staged})


def _posts(chunks: pa.Table) -> Iterator[pa.Table]:
    return (pa.Table.from_struct_array(posts.values) for posts in chunks["posts"])


@contextmanager
def _loading_models() -> Iterator[None]:
    """What is loaded stays for good, so the garbage collector need never look at it."""
    gc.disable()
    try:
        import torch

        torch.set_num_threads(1)
        yield
    finally:
        gc.freeze()
        gc.enable()
