"""The tokens of many texts in flat arrays, which is several times faster than text by text.

No token has a space in it, so each distinct run of characters between spaces is tokenised once.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np

from tdsc.features.tokens import Tokens, tokenise
from tdsc.records import Span, TargetSpan

LONGEST_RUN_REMEMBERED = 40

_PLAIN_LINK = re.compile(r"https?://[\w./]+")


class TokenTable(NamedTuple):
    """N tokens of B texts. `starts` and `ends` count in the texts joined by spaces."""

    words: list[str]  # [K]
    spellings: list[str]  # [K], as they are written
    entries: np.ndarray  # [N], places in those two lists
    starts: np.ndarray  # [N]
    ends: np.ndarray  # [N]
    offsets: np.ndarray  # [B + 1], where each text starts

    @property
    def bounds(self) -> np.ndarray:
        """[B + 1], each text's first token."""
        return self.starts.searchsorted(self.offsets)

    def tokens_of(self, row: int) -> Tokens:
        own = slice(*self.starts.searchsorted(self.offsets[row : row + 2]))
        starts, ends = (array[own] - self.offsets[row] for array in (self.starts, self.ends))
        words = [self.words[entry] for entry in self.entries[own]]
        return Tokens(words, starts.tolist(), ends.tolist())

    def word_counts(self) -> Counter[str]:
        return Counter(map(self.words.__getitem__, self.entries.tolist()))

    def locate(self, spans: Sequence[Sequence[Span | TargetSpan]]) -> tuple[np.ndarray, np.ndarray]:
        """The first and past last token that each span of each text touches, [M] and [M]."""
        places = np.array([span[:2] for own in spans for span in own], dtype=int).reshape(-1, 2)
        starts, ends = places.T + self.offsets[:-1].repeat(lengths_of(spans))
        return self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends, "left")

    def joined(self, firsts: np.ndarray, pasts: np.ndarray) -> Self:
        """Make each of these runs of tokens one token, its first. Runs that overlap are one."""
        firsts, pasts = firsts[firsts < pasts], pasts[firsts < pasts]
        size = len(self.entries) + 1
        depths = np.bincount(firsts + 1, minlength=size) - np.bincount(pasts, minlength=size)
        bounds = np.flatnonzero(depths.cumsum() == 0)
        return self._replace(
            entries=self.entries[bounds[:-1]],
            starts=self.starts[bounds[:-1]],
            ends=self.ends[bounds[1:] - 1],
        )


def token_table(texts: Sequence[str]) -> TokenTable:
    runs = " ".join(texts).split(" ")
    numbers = dict(zip(dict.fromkeys(runs), count()))
    of_runs = np.fromiter(map(numbers.__getitem__, runs), int, len(runs))
    distinct = [
        _remembered(run)
        if len(run) <= LONGEST_RUN_REMEMBERED and "://" not in run
        else _tokens(run)
        for run in numbers
    ]
    listed = list(chain.from_iterable(distinct))
    words, spellings, starts, ends = (listed[field::4] for field in range(4))
    sizes = lengths_of(distinct) // 4
    counts = sizes[of_runs]
    shifts = _offsets(sizes)[of_runs] - _offsets(counts)[:-1]
    entries = np.arange(counts.sum()) + shifts.repeat(counts)
    run_starts = _offsets(lengths_of(list(numbers))[of_runs] + 1)[:-1].repeat(counts)
    return TokenTable(
        words,
        spellings,
        entries,
        run_starts + np.array(starts, dtype=int)[entries],
        run_starts + np.array(ends, dtype=int)[entries],
        _offsets(lengths_of(texts) + 1),
    )


def lengths_of(items: Sequence[Sequence[object]]) -> np.ndarray:
    return np.fromiter(map(len, items), int, len(items))


def _offsets(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], lengths.cumsum()])


def _tokens(run: str) -> tuple[Any, ...]:
    """The word, spelling, start and end of one token after another, as a flat tuple."""
    if _PLAIN_LINK.fullmatch(run):  # most of the runs that are new
        return "<link>", run, 0, len(run)
    tokens = zip(*tokenise(run), strict=True)
    return tuple(x for word, start, end in tokens for x in (word, run[start:end], start, end))


_remembered = lru_cache(maxsize=100_000)(_tokens)
