"""The steps of the scoring pipeline as Ray Data calls them. A row is one chunk of posts.

Each loads its models in its first task, whose errors reach the driver as they are.
"""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from tdsc.distributed.cluster import own_device
from tdsc.mentions.finder import Found
from tdsc.posts.chunks import read_chunks
from tdsc.posts.sources import Source
from tdsc.records import Post
from tdsc.scoring.finding import Finder
from tdsc.store.layout import Store

if TYPE_CHECKING:
    from tdsc.scoring.scorer import Scorer

_POST = pa.struct(
    {
        "post_id": pa.string(),
        "created_at": pa.timestamp("us", tz="UTC"),
        "day": pa.string(),
        "author": pa.string(),
        "text": pa.string(),
        "is_retweet": pa.bool_(),
        "kept": pa.list_(pa.string()),
        "edit_ids": pa.list_(pa.string()),
    }
)
_FOUND = pa.struct(
    {"start": pa.int32(), "end": pa.int32(), "target": pa.string(), "target_type": pa.string()}
)
_CHUNK = pa.schema({"posts": pa.list_(_POST), "files": pa.list_(pa.string()), "tally": pa.string()})


def read(batch: pa.Table, sources: list[Source]) -> Iterator[pa.Table]:
    for chunk in read_chunks(sources[index] for index in batch["id"].to_pylist()):
        row = chunk.posts, chunk.files, chunk.tally.model_dump_json()
        yield pa.table([[value] for value in row], schema=_CHUNK)


class Find:
    def __init__(self, store: Store) -> None:
        self.store = store

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.store)

    def __call__(self, chunks: pa.Table) -> pa.Table:
        found = [
            self.finder.find([post["text"] for post in posts])
            for posts in chunks["posts"].to_pylist()
        ]
        return chunks.append_column("found", pa.array(found, pa.list_(pa.list_(_FOUND))))


class Score:
    def __init__(self, store: Store) -> None:
        self.store = store

    @cached_property
    def scorer(self) -> "Scorer":
        # Imported here so that the driver and the readers do without torch.
        import torch

        from tdsc.scoring.scorer import Scorer

        torch.set_num_threads(1)
        return Scorer(self.store, own_device())

    def __call__(self, chunks: pa.Table) -> pa.Table:
        staged = [json.dumps(self._stage(chunk)) for chunk in chunks.to_pylist()]
        return pa.table({"tally": chunks["tally"], "staged": staged})

    def _stage(self, chunk: dict[str, Any]) -> tuple[str, dict[str, int]]:
        found = [[Found(**mention) for mention in mentions] for mentions in chunk["found"]]
        return self.scorer.score([Post(**post) for post in chunk["posts"]], found, chunk["files"])


class FindAndScore:
    """Without GPUs both steps want the same thing, and one pool needs no balancing."""

    def __init__(self, store: Store) -> None:
        self.find, self.score = Find(store), Score(store)

    def __call__(self, chunks: pa.Table) -> pa.Table:
        return self.score(self.find(chunks))
