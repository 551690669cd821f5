"""Filters a chunk of posts, finds and scores their mentions, and stages the result."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from tdsc.records import MentionRow
from tdsc.scoring.finding import Finder
from tdsc.store.already_scored import Claim, ClaimRecords
from tdsc.store.layout import Store
from tdsc.store.staging import Staged, records_of, stage

if TYPE_CHECKING:
    from tdsc.scoring.scorer import Scorer

CHARACTERS_REMEMBERED = 4_000_000
OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Filtered(NamedTuple):
    """A chunk's records, which of them need scores, and the texts of those."""

    records: pa.Table
    claim: Claim
    texts: list[str]


def filter_chunk(store: Store, claim_records: ClaimRecords, name: str, posts: pa.Table) -> Filtered:
    records = records_of(store, posts)
    claim = claim_records(name, records["day"].to_pylist(), records["record_hash"].to_pylist())
    return Filtered(records, claim, list(compress(posts["text"].to_pylist(), claim.is_new)))


class Worker:
    """It loads the models when it first has a text for them."""

    def __init__(self, store: Store, claim_records: ClaimRecords, threads: int = 1) -> None:
        self.store, self.claim_records, self.threads = store, claim_records, threads
        self._known: dict[str, list[MentionRow] | None] = {}
        self._characters = 0

    @cached_property
    def models(self) -> tuple[Finder, "Scorer"]:
        with loading_models():
            from tdsc.scoring.scorer import Scorer

            return Finder(self.store), Scorer(self.store, threads=self.threads)

    def __call__(self, name: str, posts: pa.Table) -> Staged:
        records, claim, texts = filter_chunk(self.store, self.claim_records, name, posts)
        return stage(self.store, records, claim, self.mentions(texts))

    def mentions(self, texts: Sequence[str]) -> list[list[MentionRow] | None]:
        """Scores each text once. Retweets follow their original, so a short memory serves."""
        if self._characters > CHARACTERS_REMEMBERED:
            self._known, self._characters = {}, 0
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            finder, scorer = self.models
            self._known.update(zip(new, scorer.score(new, finder.find(new)), strict=True))
            self._characters += sum(map(len, new))
        return [self._known[text] for text in texts]


@contextmanager
def loading_models() -> Iterator[None]:
    """Load models, then freeze them out of garbage collection, and make that rarer.

    Torch gets one thread, as more could split a sum otherwise, and so round it otherwise.
    """
    gc.disable()
    try:
        import torch

        torch.set_num_threads(1)
        yield
    finally:
        gc.freeze()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
