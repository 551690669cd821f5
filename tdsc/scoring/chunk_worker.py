"""Handles one chunk of posts: skips those that have scores, scores the rest, and stages all."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa

from tdsc.records import MentionRow
from tdsc.scoring.distinct_texts import RowsPerText, score_distinct_texts
from tdsc.scoring.mention_finder import Finder
from tdsc.store.merging.already_scored import Claim, ClaimRecords
from tdsc.store.merging.hashed_records import records_of
from tdsc.store.merging.staging import StagedChunk, stage
from tdsc.store.merging.unrepaired_texts import with_texts_as_stored
from tdsc.store.reader import Store

if TYPE_CHECKING:
    from tdsc.scoring.mention_scorer import Scorer

MAX_CACHED_CHARACTERS = 4_000_000
"""A worker forgets the texts that it has scored once they are this long in all. Retweets come soon
after their original, so a short memory is enough."""

OBJECTS_BETWEEN_GARBAGE_COLLECTIONS = 100_000


class FilteredChunk(NamedTuple):
    """A chunk of posts, with those that still need scores picked out.

    `records` has a row for every post, `claim` says which of them this chunk must score, and
    `texts` are the texts of those.
    """

    records: pa.Table
    claim: Claim
    texts: list[str]


def filter_chunk(
    store: Store, claim_records: ClaimRecords, name: str, posts: pa.Table
) -> FilteredChunk:
    """Turn a chunk's posts into a store's records, and pick out those that still need scores.

    `claim_records` reserves those under the chunk's `name`, so that no other chunk scores them.
    """
    posts = with_texts_as_stored(store, posts)
    records = records_of(store, posts)
    claim = claim_records(name, records["day"].to_pylist(), records["record_hash"].to_pylist())
    new_texts = list(compress(posts["text"].to_pylist(), claim.is_new))
    return FilteredChunk(records, claim, new_texts)


class Worker:
    """A callable that scores a chunk of posts and stages it: writes it to a file for the merge."""

    def __init__(self, store: Store, claim_records: ClaimRecords, threads: int = 1) -> None:
        self.store = store
        self.claim_records = claim_records
        self.texts = TextScorer(store, threads)

    def __call__(self, name: str, posts: pa.Table) -> StagedChunk:
        """Score the new posts of the chunk called `name`, and write the chunk to a staged file."""
        records, claim, texts = filter_chunk(self.store, self.claim_records, name, posts)
        return stage(self.store, records, claim, self.texts.mentions(texts))


class TextScorer:
    """Finds and scores the mentions in texts. It loads a store's models when first needed."""

    def __init__(self, store: Store, threads: int = 1) -> None:
        self.store = store
        self.threads = threads
        self._cache: dict[str, list[MentionRow] | None] = {}
        self._cached_characters = 0

    @cached_property
    def models(self) -> tuple[Finder, "Scorer"]:
        """The store's mention finder and sentiment model, loaded on first use."""
        with loading_models():
            from tdsc.scoring.mention_scorer import Scorer

            return Finder(self.store), Scorer(self.store, threads=self.threads)

    def mentions(self, texts: Sequence[str]) -> RowsPerText:
        """Return each text's scored mentions, or None for a text with too many to score.

        A text that was scored lately is answered from a cache.
        """
        if self._cached_characters > MAX_CACHED_CHARACTERS:
            self._cache = {}
            self._cached_characters = 0
        uncached = [text for text in texts if text not in self._cache]
        if uncached:
            finder, scorer = self.models
            for text, rows in score_distinct_texts(uncached, finder.find, scorer.score):
                self._cache[text] = rows
                self._cached_characters += len(text)
        return [self._cache[text] for text in texts]


@contextmanager
def loading_models() -> Iterator[None]:
    """Tune this process for scoring, around a block that loads models.

    Garbage collection is off during the block. Afterwards it skips the objects that were loaded,
    and runs less often. Torch gets one thread, because more threads could add up a sum in another
    order, and so change its rounding.
    """
    gc.disable()
    try:
        import torch

        torch.set_num_threads(1)
        yield
    finally:
        collect_garbage_seldom()
        gc.enable()


def collect_garbage_seldom() -> None:
    """Have garbage collection skip the objects that exist now, and run less often."""
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_GARBAGE_COLLECTIONS)
