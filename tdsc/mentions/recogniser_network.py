"""The network of the shipped entity recogniser: three convolutions over words and their spellings.

    x = word + shape + ending + spacing + casing of the line
    x = x + relu(W₋ x[t - d] + W₀ x[t] + W₊ x[t + d] + b)      for d = 1, 2, 1
    score of n tokens from t = first_n · x[t] + last_n · x[t + n - 1] + Σ inside · x

All lines of a batch are one sequence with gaps between them, so there is no padding.

Weights and states are rounded to fixed grids, on which 32-bit sums are exact. So a name is found or
not whatever else is in the batch, and on any machine.
"""

import re
import zlib
from functools import lru_cache
from itertools import repeat
from math import ceil, inf
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, pad

from tdsc.features.token_table import TokenTable

TYPES = ("person", "organization", "place", "other")
LONGEST_NAME = 7  # in tokens
WIDTH = 64
DILATIONS = (1, 2, 1)
# The grids: a word's vector, a state and a weight are multiples of 1 / STEPS.
STEPS_OF_A_WORD = 32
STEPS_OF_A_STATE = 64
STEPS_OF_A_WEIGHT = 512

_SHAPES = "[a-z]+", "[A-Z]", "[A-Z][a-z]+", "[A-Z]{2,4}", "[A-Z]+", r"[A-Z]\w+", r"\w+", ".*"
_FIRST_SHAPE = re.compile("|".join(f"({shape})" for shape in _SHAPES), re.DOTALL)
_CAPITALISED = slice(1, 6)  # the shapes that start with a capital
_OUTPUT_SIZES = LONGEST_NAME, LONGEST_NAME, 1, len(TYPES)  # first_n, last_n, inside, types
_ENDING_BUCKETS = 2048
_CASING_BOUNDS = (0.01, 0.3, 0.6, 0.9)  # of the share of a line's words that have a capital
_HAS_QUICK_CONVOLUTION = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)
_LENGTH_STEP = 128  # oneDNN compiles code for each new length, so few lengths should occur


class Features(NamedTuple):
    """The network's input. Each array has one entry for each of N tokens.

    - `words` is the token's word id, and `endings` a hash of its last letters.
    - `settings` is one number for its shape, whether a space precedes it, and its line's casing.
    - `continues` is true if it goes on with the previous token's word, as in COVID19 and #TwoWords.
    - `rows` is its place in one sequence of all tokens, which has gaps between the lines.
    """

    words: np.ndarray
    endings: np.ndarray
    settings: np.ndarray
    continues: np.ndarray
    rows: np.ndarray


def features_of(table: TokenTable, ids: dict[str, int]) -> Features:
    """Compute the entity recogniser's input for tokenised lines. `ids` maps words to their ids."""
    words = np.fromiter(map(ids.get, table.words, repeat(0)), int, len(table.words))
    spelled = np.fromiter(map(_shape_and_ending, table.spellings), int, len(table.words))
    shapes, endings = np.divmod(spelled[table.entries], _ENDING_BUCKETS)
    is_joined = table.starts == np.concatenate([[-1], table.ends[:-1]])
    is_word = shapes < len(_SHAPES) - 1
    continues = is_joined & is_word & np.roll(is_word, 1)
    lines = np.arange(len(table.offsets) - 1).repeat(np.diff(table.bounds))
    has_capital = (_CAPITALISED.start <= shapes) & (shapes < _CAPITALISED.stop)
    capital_shares = np.bincount(lines, has_capital) / np.bincount(lines, is_word).clip(min=1)
    casing = np.searchsorted(_CASING_BOUNDS, capital_shares)[lines]
    settings = (casing * len(_SHAPES) + shapes) * 2 + is_joined
    rows = np.arange(len(lines)) + (lines + 1) * max(DILATIONS)
    return Features(words[table.entries], endings, settings, continues, rows)


@lru_cache(maxsize=100_000)
def _shape_and_ending(written: str) -> int:
    """Return one number for a token's shape, such as Xxx or XXX, and a hash of its last letters.

    For a token that is not all letters, the hash is of its first character.
    """
    match = _FIRST_SHAPE.fullmatch(written)
    shape = match.lastindex - 1 if match and match.lastindex else len(_SHAPES) - 1
    ending = written[-3:].lower() if written.isalpha() else written[0]
    return shape * _ENDING_BUCKETS + zlib.crc32(ending.encode(errors="replace")) % _ENDING_BUCKETS


class Convolution(nn.Linear):
    """A dilated convolution over three tokens, as three matrix products that copy nothing.

    With AVX-512, oneDNN's convolution is up to twice as quick, and gives the same exact sums.
    Without oneDNN, torch's own is three times as slow.
    """

    def __init__(self, dilation: int) -> None:
        super().__init__(3 * WIDTH, WIDTH)
        self.dilation = dilation

    def forward(self, states: Tensor) -> Tensor:
        """Map states [L, W] to the sums over each row and its two neighbours, [L, W]."""
        step = self.dilation
        if _HAS_QUICK_CONVOLUTION and not self.training:
            # As an image one pixel high with its channels last, nothing is copied.
            image = states.view(1, 1, -1, WIDTH).permute(0, 3, 1, 2)
            kernel = self.weight.view(WIDTH, 1, 3, WIDTH).permute(0, 3, 1, 2)
            return conv2d(image, kernel, self.bias, padding=(0, step), dilation=(1, step))[
                0, :, 0
            ].T
        before, centre, after = self.weight.T.split(WIDTH)
        sums = torch.addmm(self.bias, states, centre)
        sums[step:].addmm_(states[:-step], before)
        sums[:-step].addmm_(states[step:], after)
        return sums


class Network(nn.Module):
    """The entity recogniser's embeddings, convolutions and head. Word vectors are passed in."""

    def __init__(self) -> None:
        super().__init__()
        self.endings = nn.Embedding(_ENDING_BUCKETS, WIDTH)
        self.settings = nn.Embedding((len(_CASING_BOUNDS) + 1) * len(_SHAPES) * 2, WIDTH)
        self.layers = nn.ModuleList(map(Convolution, DILATIONS))
        self.head = nn.Linear(WIDTH, sum(_OUTPUT_SIZES))
        self.dropout = nn.Dropout(0.15)

    def forward(self, words: Tensor, endings: Tensor, settings: Tensor, rows: Tensor) -> Tensor:
        """Return each token's scores for starting, ending and lying in a name, and for each type.

        `words` has the tokens' word vectors, [N, W], and `Features` describes the other arguments.
        `span_scores` combines the result into scores for spans.
        """
        length = int(rows[-1]) + 1
        if not self.training:
            length = ceil(length / _LENGTH_STEP) * _LENGTH_STEP
        tokens = self._round_to_grid(words + self.endings(endings) + self.settings(settings))
        states = tokens.new_zeros(length, WIDTH).index_copy(0, rows, tokens)
        is_token = tokens.new_zeros(length, 1).index_fill(0, rows, 1)
        for layer in self.layers:
            change = self._round_to_grid(layer(self.dropout(states)).relu_())
            states = torch.addcmul(states, change, is_token)
        return self.head(self.dropout(states))[rows]

    def _round_to_grid(self, states: Tensor) -> Tensor:
        """Round the states in place to multiples of 1 / STEPS_OF_A_STATE, except in training.

        Sums of such values are exact, so no result depends on the batch or the machine.
        """
        if self.training:
            return states
        return states.mul_(STEPS_OF_A_STATE).round_().div_(STEPS_OF_A_STATE)


def span_scores(outputs: Tensor, features: Features) -> tuple[Tensor, Tensor]:
    """Combine the network's outputs into a score for each span, and type scores for each token.

    The first result is [LONGEST_NAME, N], with the score of the n + 1 tokens from t at [n, t]. A
    span that cuts a word or leaves its line scores minus infinity. The second result is [N, 4].
    """
    first, last, inside, types = outputs.T.contiguous().split(_OUTPUT_SIZES)
    continues = torch.from_numpy(features.continues)
    rows = torch.from_numpy(features.rows)
    first = first.masked_fill(continues, -inf)
    last = last.masked_fill(continues.roll(-1), -inf)
    scores = []
    inside_sum = torch.zeros_like(inside[0])
    rows_ahead = pad(rows, (0, LONGEST_NAME))
    for n in range(LONGEST_NAME):
        inside_sum = inside_sum + inside[0].roll(-n)
        score = first[n] + last[n].roll(-n) + inside_sum
        leaves_line = rows_ahead[n : n + len(rows)] != rows + n
        scores.append(score.masked_fill(leaves_line, -inf))
    return torch.stack(scores), types.T
