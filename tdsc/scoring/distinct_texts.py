"""Finds and scores the mentions of each distinct text once, for a run and for `Model.score`."""

from collections.abc import Callable, Iterator, Sequence

from tdsc.mentions.finder import FoundMention
from tdsc.readers.chunks import CHUNK_RECORDS
from tdsc.records import MentionRow

FoundPerText = Sequence[Sequence[FoundMention] | None]
"""The unscored mentions of each text. None stands for a text with too many to score."""

RowsPerText = list[list[MentionRow] | None]
"""The scored mentions of each text. None stands for a text with too many to score."""


def score_distinct_texts(
    texts: Sequence[str],
    find: Callable[[Sequence[str]], FoundPerText],
    score: Callable[[Sequence[str], FoundPerText], RowsPerText],
) -> Iterator[tuple[str, list[MentionRow] | None]]:
    """Yield each distinct text with its scored mentions, or with None if it has too many.

    Texts come in the order of their first occurrence. `find` and `score` are given a chunk of them
    at a time, which bounds the memory that the models need.
    """
    distinct = list(dict.fromkeys(texts))
    for first in range(0, len(distinct), CHUNK_RECORDS):
        chunk = distinct[first : first + CHUNK_RECORDS]
        yield from zip(chunk, score(chunk, find(chunk)), strict=True)
