"""The tokens of many texts in flat arrays, which is several times faster than text by text.

No token has a space in it, so each distinct run of characters between spaces is tokenised once.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Sized
from functools import lru_cache
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np

from tdsc.features.tokens import Tokens, tokenise
from tdsc.records import Span, TargetSpan

MOST_CHARACTERS_IN_A_CACHED_RUN = 40
RUNS_CACHED = 100_000

_FIELDS_PER_TOKEN = 4  # word, spelling, start and end
_PLAIN_LINK = re.compile(r"https?://[\w./]+")


class TokenTable(NamedTuple):
    """The N tokens of B texts, in flat arrays.

    `starts`, `ends` and `offsets` are character offsets in the texts joined by spaces.
    """

    words: list[str]  # [K], in lower case or as placeholders; a word may be listed twice
    spellings: list[str]  # [K], the same words as they are written
    entries: np.ndarray  # [N], each token's index in those two lists
    starts: np.ndarray  # [N]
    ends: np.ndarray  # [N]
    offsets: np.ndarray  # [B + 1], where each text starts

    @property
    def bounds(self) -> np.ndarray:
        """The index of each text's first token, and then the number of all tokens, [B + 1]."""
        return self.starts.searchsorted(self.offsets)

    def tokens_of(self, row: int) -> Tokens:
        """Return the tokens of the text with this index, with their offsets in that text."""
        first, past = self.starts.searchsorted(self.offsets[row : row + 2])
        words = [self.words[entry] for entry in self.entries[first:past]]
        starts = self.starts[first:past] - self.offsets[row]
        ends = self.ends[first:past] - self.offsets[row]
        return Tokens(words, starts.tolist(), ends.tolist())

    def word_counts(self) -> Counter[str]:
        """Count how often each word occurs in all the texts."""
        return Counter(map(self.words.__getitem__, self.entries.tolist()))

    def locate(self, spans: Sequence[Sequence[Span | TargetSpan]]) -> tuple[np.ndarray, np.ndarray]:
        """Return the first token that each span of each text touches, and the one past its last.

        Both arrays are [M], and number the tokens of all texts together.
        """
        in_their_texts = [span[:2] for of_text in spans for span in of_text]
        text_starts = self.offsets[:-1].repeat(lengths_of(spans))
        starts, ends = np.array(in_their_texts, dtype=int).reshape(-1, 2).T + text_starts
        return self.ends.searchsorted(starts, "right"), self.starts.searchsorted(ends, "left")

    def joined(self, firsts: np.ndarray, pasts: np.ndarray) -> Self:
        """Return the table with each range of tokens, from `firsts` up to `pasts`, made one token.

        That token has the word of the range's first. Ranges that overlap become one.
        """
        has_tokens = firsts < pasts
        gaps = len(self.entries) + 1  # gap i lies before token i
        opened = np.bincount(firsts[has_tokens] + 1, minlength=gaps)
        closed = np.bincount(pasts[has_tokens], minlength=gaps)
        ranges_over_each_gap = (opened - closed).cumsum()
        kept_gaps = np.flatnonzero(ranges_over_each_gap == 0)
        return self._replace(
            entries=self.entries[kept_gaps[:-1]],
            starts=self.starts[kept_gaps[:-1]],
            ends=self.ends[kept_gaps[1:] - 1],
        )


def token_table(texts: Sequence[str]) -> TokenTable:
    """Tokenise many texts at once. Each has the tokens that `tokenise` gives it alone."""
    runs = " ".join(texts).split(" ")
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    run_numbers = np.fromiter(map(numbers.__getitem__, runs), int, len(runs))
    distinct_runs = list(numbers)

    # Each token of a distinct run is one entry.
    tokenised = [
        _cached_flat_tokens(run)
        if len(run) <= MOST_CHARACTERS_IN_A_CACHED_RUN and "://" not in run
        else _flat_tokens(run)
        for run in distinct_runs
    ]
    fields = list(chain.from_iterable(tokenised))
    words, spellings, starts_in_run, ends_in_run = (
        fields[field::_FIELDS_PER_TOKEN] for field in range(_FIELDS_PER_TOKEN)
    )
    entries_per_distinct_run = lengths_of(tokenised) // _FIELDS_PER_TOKEN

    # Each occurrence of a run has a token for each of that run's entries, in order.
    tokens_per_run = entries_per_distinct_run[run_numbers]
    first_entries = _running_totals(entries_per_distinct_run)[run_numbers]
    first_tokens = _running_totals(tokens_per_run)[:-1]
    shifts = (first_entries - first_tokens).repeat(tokens_per_run)
    entries = np.arange(tokens_per_run.sum()) + shifts
    run_lengths = lengths_of(distinct_runs)[run_numbers]
    run_starts = _running_totals(run_lengths + 1)[:-1].repeat(tokens_per_run)
    return TokenTable(
        words,
        spellings,
        entries,
        starts=run_starts + np.array(starts_in_run, dtype=int)[entries],
        ends=run_starts + np.array(ends_in_run, dtype=int)[entries],
        offsets=_running_totals(lengths_of(texts) + 1),
    )


def lengths_of(items: Sequence[Sized]) -> np.ndarray:
    """Return the length of each item, as an array."""
    return np.fromiter(map(len, items), int, len(items))


def _running_totals(lengths: np.ndarray) -> np.ndarray:
    """Return where each item starts if they lie end to end, and lastly where the last one ends."""
    return np.concatenate([[0], lengths.cumsum()])


def _flat_tokens(run: str) -> tuple[Any, ...]:
    """Tokenise a string with no space, into a flat tuple of four values for each token.

    They are its normalised word, its spelling as written, its start and its end.
    """
    if _PLAIN_LINK.fullmatch(run):  # a shortcut, as most runs that are not cached are links
        return "<link>", run, 0, len(run)
    fields: list[str | int] = []
    for word, start, end in zip(*tokenise(run), strict=True):
        fields += word, run[start:end], start, end
    return tuple(fields)


_cached_flat_tokens = lru_cache(maxsize=RUNS_CACHED)(_flat_tokens)
