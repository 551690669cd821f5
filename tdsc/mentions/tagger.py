"""The shipped entity recogniser: three convolutions over words and their spellings.

    x = word + shape + ending + spacing + casing of the line
    x = x + relu(W₋ x[t - d] + W₀ x[t] + W₊ x[t + d] + b)      for d = 1, 2, 1
    score of n tokens from t = first_n · x[t] + last_n · x[t + n - 1] + Σ inside · x

Spans that score above a threshold are names, the best first where two overlap. All lines of a
batch are one sequence with gaps between them, so there is no padding.

Weights and states lie on fixed grids, on which 32-bit sums are exact. So a name is found or not
whatever else is in the batch, and on any machine.
"""

import json
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import inf
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from tdsc.features.token_table import TokenTable, lengths_of, token_table
from tdsc.records import Entity, Span

TYPES = ("person", "organization", "place", "other")
LONGEST_NAME = 7  # in tokens
THRESHOLD = -1.0  # as a logit; it favours recall, since a missed name stays readable
WIDTH, DILATIONS = 64, (1, 2, 1)
STEPS_OF_A_WORD, STEPS_OF_A_STATE, STEPS_OF_A_WEIGHT = 32, 64, 512
ROWS_AT_ONCE = 2048  # so that the states stay in a core's cache

_SHAPES = [
    re.compile(shape, re.DOTALL)
    for shape in (
        "[a-z]+",
        "[A-Z]",
        "[A-Z][a-z]+",
        "[A-Z]{2,4}",
        "[A-Z]+",
        r"[A-Z]\w+",
        r"\w+",
        ".*",
    )
]
_CAPITALISED = slice(1, 6)
_HEADS = LONGEST_NAME, LONGEST_NAME, 1, len(TYPES)
_ENDINGS, _CASINGS = 2048, (0.01, 0.3, 0.6, 0.9)


class Features(NamedTuple):
    """For each of N tokens. `rows` are their places in a sequence with gaps between lines."""

    words: np.ndarray
    endings: np.ndarray
    settings: np.ndarray
    continues: np.ndarray
    rows: np.ndarray


def features_of(table: TokenTable, ids: dict[str, int]) -> Features:
    """A token `continues` a word if no sign parts them, as in COVID19 and #TwoWords."""
    words = np.array([ids.get(word, 0) for word in table.words], dtype=int)
    spelled = np.fromiter(chain.from_iterable(map(_spelling, table.spellings)), int)
    shapes, endings = spelled.reshape(-1, 2).T[:, table.entries]
    is_joined = table.starts == np.concatenate([[-1], table.ends[:-1]])
    is_word = shapes < len(_SHAPES) - 1
    continues = is_joined & is_word & np.roll(is_word, 1)
    lines = np.arange(len(table.offsets) - 1).repeat(np.diff(table.bounds))
    has_capital = (_CAPITALISED.start <= shapes) & (shapes < _CAPITALISED.stop)
    capitals = np.bincount(lines, has_capital) / np.bincount(lines, is_word).clip(min=1)
    casing = np.searchsorted(_CASINGS, capitals)[lines]
    settings = (casing * len(_SHAPES) + shapes) * 2 + is_joined
    rows = np.arange(len(lines)) + (lines + 1) * max(DILATIONS)
    return Features(words[table.entries], endings, settings, continues, rows)


@lru_cache(maxsize=100_000)
def _spelling(written: str) -> tuple[int, int]:
    shape = next(index for index, shape in enumerate(_SHAPES) if shape.fullmatch(written))
    ending = written[-3:].lower() if written.isalpha() else written[0]
    return shape, zlib.crc32(ending.encode(errors="replace")) % _ENDINGS


class Convolution(nn.Linear):
    """Three products that copy nothing. Torch's own convolution is three times as slow here."""

    def __init__(self, dilation: int) -> None:
        super().__init__(3 * WIDTH, WIDTH)
        self.dilation = dilation

    def forward(self, states: Tensor) -> Tensor:
        step, (before, own, after) = self.dilation, self.weight.T.split(WIDTH)
        sums = torch.addmm(self.bias, states, own)
        sums[step:].addmm_(states[:-step], before)
        sums[:-step].addmm_(states[step:], after)
        return sums


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.endings = nn.Embedding(_ENDINGS, WIDTH)
        self.settings = nn.Embedding((len(_CASINGS) + 1) * len(_SHAPES) * 2, WIDTH)
        self.layers = nn.ModuleList(map(Convolution, DILATIONS))
        self.head = nn.Linear(WIDTH, sum(_HEADS))
        self.dropout = nn.Dropout(0.15)

    def forward(self, words: Tensor, endings: Tensor, settings: Tensor, rows: Tensor) -> Tensor:
        """From the words' vectors, [N, W], to each token's share in its spans' scores and types."""
        length = int(rows[-1]) + 1
        tokens = self._on_grid(words + self.endings(endings) + self.settings(settings))
        states = tokens.new_zeros(length, WIDTH).index_copy(0, rows, tokens)
        is_token = tokens.new_zeros(length, 1).index_fill(0, rows, 1)
        for layer in self.layers:
            change = self._on_grid(layer(self.dropout(states)).relu_())
            states = torch.addcmul(states, change, is_token)
        return self.head(self.dropout(states))[rows]

    def _on_grid(self, states: Tensor) -> Tensor:
        if self.training:
            return states
        return states.mul_(STEPS_OF_A_STATE).round_().div_(STEPS_OF_A_STATE)


class Tagger:
    """`codes` [V, W] are the words' vectors in 8 bits. Word 0 is the unknown word."""

    def __init__(self, words: list[str], codes: Tensor, weights: dict[str, Tensor]) -> None:
        self.ids, self.codes = {word: index for index, word in enumerate(words)}, codes
        with torch.random.fork_rng(devices=[]):
            self.network = Network().eval()
        self.network.load_state_dict(
            {
                name: (x * STEPS_OF_A_WEIGHT).round() / STEPS_OF_A_WEIGHT
                for name, x in weights.items()
            }
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        weights = safetensors.torch.load_file(folder / "weights.safetensors")
        return cls(json.loads((folder / "words.json").read_bytes()), weights.pop("codes"), weights)

    def save(self, folder: Path) -> None:
        weights = {"codes": self.codes, **self.network.state_dict()}
        (folder / "weights.safetensors").write_bytes(safetensors.torch.save(weights))
        (folder / "words.json").write_text(json.dumps(list(self.ids), separators=(",", ":")) + "\n")

    def __call__(self, texts: Sequence[str]) -> list[list[Entity]]:
        """Each line is read alone: the corpora have no line breaks to learn from."""
        entities: list[list[Entity]] = [[] for _ in texts]
        table = _table_of_lines(texts)
        if not len(table.entries):
            return entities
        features = features_of(table, self.ids)
        firsts, lasts, types = _names(*span_scores(self._heads(features), features))
        offsets = np.concatenate([[0], np.cumsum(lengths_of(texts) + 1)])
        rows = offsets.searchsorted(table.starts[firsts], "right") - 1
        starts, ends = table.starts[firsts] - offsets[rows], table.ends[lasts] - offsets[rows]
        for row, start, end, kind in np.stack([rows, starts, ends, types], axis=1).tolist():
            entities[row].append(Entity(start, end, TYPES[kind]))
        return entities

    def types_at(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> list[str]:
        """Return the type of each span of each text, in order, whether or not it is a name."""
        table = _table_of_lines(texts)
        if not len(table.entries):
            return [TYPES[0] for own in spans for _ in own]
        type_scores = self._heads(features_of(table, self.ids))[:, -len(TYPES) :].numpy()
        offsets = np.concatenate([[0], np.cumsum(lengths_of(texts) + 1)])
        names = [
            [(start + (text[start] == "#" and end > start + 1), end) for start, end in own]
            for text, own in zip(texts, spans, strict=True)
        ]
        firsts, pasts = table._replace(offsets=offsets).locate(names)
        ends = np.stack([firsts, pasts - 1]).clip(0, len(table.entries) - 1)
        return [TYPES[number] for number in type_scores[ends].sum(axis=0).argmax(axis=1)]

    @torch.inference_mode()
    def _heads(self, features: Features) -> Tensor:
        words, endings, settings, _, rows = map(torch.from_numpy, features)
        parts = []
        for first in range(0, len(rows), ROWS_AT_ONCE):
            margin = min(first, sum(DILATIONS))
            read = slice(first - margin, first + ROWS_AT_ONCE + sum(DILATIONS))
            vectors = self.codes.index_select(0, words[read]) / STEPS_OF_A_WORD
            scores = self.network(
                vectors, endings[read], settings[read], rows[read] - rows[read][0]
            )
            parts.append(scores[margin : margin + ROWS_AT_ONCE])
        return torch.cat(parts)


def _table_of_lines(texts: Sequence[str]) -> TokenTable:
    return token_table("\n".join(texts).split("\n"))


def span_scores(heads: Tensor, features: Features) -> tuple[Tensor, Tensor]:
    """For n + 1 tokens from t, the score at [n, t], and each token's scores for the types, [N, 4].

    A span that cuts a word or leaves its line scores minus infinity.
    """
    first, last, inside, types = heads.T.contiguous().split(_HEADS)
    continues, rows = torch.from_numpy(features.continues), torch.from_numpy(features.rows)
    first, last = first.masked_fill(continues, -inf), last.masked_fill(continues.roll(-1), -inf)
    scores, total = [], torch.zeros_like(inside[0])
    rows_ahead = pad(rows, (0, LONGEST_NAME))
    for n in range(LONGEST_NAME):
        total = total + inside[0].roll(-n)
        score = first[n] + last[n].roll(-n) + total
        scores.append(score.masked_fill(rows_ahead[n : n + len(rows)] != rows + n, -inf))
    return torch.stack(scores), types.T


def _names(scores: Tensor, type_scores: Tensor) -> np.ndarray:
    """Each name's first token, last token and type, from left to right, [3, M]."""
    extents, firsts = np.nonzero(scores.numpy() > THRESHOLD)
    lasts, types = (
        firsts + extents,
        (type_scores[firsts] + type_scores[firsts + extents]).argmax(dim=1).numpy(),
    )
    best_first = np.argsort(-scores.numpy()[extents, firsts], kind="stable")
    names, taken = [], set[int]()
    for name in np.stack([firsts, lasts, types], axis=1)[best_first].tolist():
        if taken.isdisjoint(tokens := range(name[0], name[1] + 1)):
            taken.update(tokens)
            names.append(name)
    return np.array(sorted(names), dtype=int).reshape(-1, 3).T
