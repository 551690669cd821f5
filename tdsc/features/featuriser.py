"""Turns texts and their mentions into windows, with trees and pieces where a model uses them."""

import json
from collections.abc import Sequence
from itertools import compress, islice, pairwise
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.numpy

from tdsc.features.batches import Batch, Window, make_batch
from tdsc.features.hiding import AllSpans, NameHider
from tdsc.features.hiding_by_word_list import TOPICS_FILE, WordListHider
from tdsc.features.pieces import PieceTokeniser
from tdsc.features.spelling import Speller
from tdsc.features.syntax import Parser
from tdsc.features.token_table import TokenTable, lengths_of, token_table
from tdsc.features.tokens import Tokens, spell_out
from tdsc.features.vocabulary import Vocabulary
from tdsc.records import Span, TargetSpan

GivenSpans = Sequence[Sequence[Span | TargetSpan]]
"""Each text's mentions. Offsets alone are a mention whose kind is not known."""

_NO_TOKEN = np.zeros(1, np.int32)


class Featuriser:
    def __init__(
        self,
        vocabulary: Vocabulary,
        max_tokens: int,
        parser: Parser | None = None,
        tokeniser: PieceTokeniser | None = None,
        hider: NameHider | WordListHider | None = None,
    ) -> None:
        self.vocabulary, self.max_tokens = vocabulary, max_tokens
        self.parser, self.tokeniser, self.hider = parser, tokeniser, hider
        self._ids = {word: index for index, word in enumerate(vocabulary.words)}

    @classmethod
    def of_bundle(cls, folder: Path, max_tokens: int) -> Self:
        vocabulary = Vocabulary(
            json.loads((folder / "vocabulary.json").read_bytes()),
            **safetensors.numpy.load_file(folder / "vectors.safetensors"),
        )
        parts = (
            Parser.of_bundle(folder),
            PieceTokeniser.of_bundle(folder),
            _hider_of_bundle(folder),
        )
        return cls(vocabulary, max_tokens, *parts)

    @property
    def hides_all_names(self) -> bool:
        """Whether the model was trained with every name hidden, and not only labelled ones."""
        return bool(self.hider and self.hider.hides_all_names)

    def files(self) -> dict[str, bytes]:
        arrays = {"codes": self.vocabulary.codes, "scales": self.vocabulary.scales}
        if self.vocabulary.in_lexicon is not None:
            arrays["in_lexicon"] = self.vocabulary.in_lexicon
        return {
            "vocabulary.json": f"{json.dumps(self.vocabulary.words)}\n".encode(),
            "vectors.safetensors": safetensors.numpy.save(arrays),
            **(self.parser.files() if self.parser else {}),
            **(self.tokeniser.files() if self.tokeniser else {}),
            **(self.hider.files() if self.hider else {}),
        }

    def table(self, texts: Sequence[str], spans: GivenSpans) -> TokenTable:
        """What the model reads of texts that have these mentions."""
        return self._table(*self._respelled(texts, spans))

    def windows(self, texts: Sequence[str], spans: GivenSpans) -> list[Window]:
        """The windows that hold each text's mentions. Mentions keep their order."""
        texts, names = self._respelled(list(compress(texts, spans)), list(filter(None, spans)))
        table = self._table(texts, names)
        wholes = self._whole_texts(table, names)
        if not (self.parser or self.tokeniser):
            return [window for whole in wholes for window in _within(whole, self.max_tokens)]
        spelled = [
            pair
            for row, whole in enumerate(wholes)
            for pair in self._spelled_windows(
                whole, self._spell_out(texts[row], table.tokens_of(row), whole, names[row])
            )
        ]
        if not self.parser:
            return [window for window, _ in spelled]
        trees = self.parser.trees([spellings for _, spellings in spelled])
        return [w._replace(tree=tree) for (w, _), tree in zip(spelled, trees, strict=True)]

    def passages(self, texts: Sequence[str]) -> list[Window]:
        no_spans: AllSpans = [[]] * len(texts)
        wholes = self._whole_texts(self.table(texts, no_spans), no_spans)
        return [Window(whole.ids[: self.max_tokens], []) for whole in wholes]

    def batch(self, windows: Sequence[Window]) -> Batch:
        return make_batch(windows, self.vocabulary)

    def with_unknown(self, window: Window, token: int) -> Window:
        """The window with the unknown word in one token's place, and the same tree."""
        ids, pieces = window.ids.copy(), window.pieces
        ids[token] = 0
        if pieces and self.tokeniser:
            pieces = pieces._replace(ids=pieces.ids.copy())
            pieces.ids[slice(*pieces.of_tokens[token])] = self.tokeniser.unknown
        return window._replace(ids=ids, pieces=pieces)

    def _respelled(self, texts: Sequence[str], spans: GivenSpans) -> tuple[Sequence[str], AllSpans]:
        typed = [
            [span if isinstance(span, TargetSpan) else TargetSpan(*span) for span in own]
            for own in spans
        ]
        return self.hider.respell(texts, typed) if self.hider else (texts, typed)

    def _table(self, texts: Sequence[str], spans: AllSpans) -> TokenTable:
        table = token_table(texts)
        return self.hider.hide(table, texts, spans) if self.hider else table

    def _spell_out(
        self, text: str, tokens: Tokens, whole: Window, spans: Sequence[TargetSpan]
    ) -> list[str]:
        if not self.hider:
            return spell_out(text, tokens)
        targets = {
            first: span.target for (first, _), span in zip(whole.mentions, spans, strict=True)
        }
        return self.hider.spell_out(text, tokens, targets)

    def _whole_texts(self, table: TokenTable, spans: AllSpans) -> list[Window]:
        """One window a text, however long. A text with no token has the unknown word."""
        ids = np.array([self._ids.get(word, 0) for word in table.words], np.int32)[table.entries]
        bounds = table.bounds
        firsts, pasts = (
            np.stack(table.locate(spans)) - bounds[:-1].repeat(lengths_of(spans))
        ).tolist()
        mentions = zip(firsts, pasts, strict=True)
        return [
            Window(ids[first:past] if first < past else _NO_TOKEN, list(islice(mentions, len(own))))
            for (first, past), own in zip(pairwise(bounds.tolist()), spans, strict=True)
        ]

    def _spelled_windows(
        self, whole: Window, spellings: list[str]
    ) -> list[tuple[Window, tuple[str, ...]]]:
        if self.tokeniser and self.hider and len(whole.ids) <= self.max_tokens:
            pieces = self.tokeniser.cut_around_names(spellings)
            if len(pieces.ids) < self.tokeniser.limit:
                return [(whole._replace(pieces=pieces), ())]
        return [self._spelled_window(whole.ids, spellings, mention) for mention in whole.mentions]

    def _spelled_window(
        self, ids: np.ndarray, spellings: list[str], mention: Span
    ) -> tuple[Window, tuple[str, ...]]:
        """The window is halved until its pieces fit the encoder, which keeps the mention in it."""
        size = self.max_tokens
        while True:
            window = _around(ids, mention, size)
            own = tuple(spellings[window.start : window.start + size])
            if not self.tokeniser:
                return window, own
            if self.hider:
                pieces = self.tokeniser.cut_around_names(own)
            else:
                pieces = self.tokeniser.cut(own, window.mentions[0])
            if len(pieces.ids) < self.tokeniser.limit or size == 1:
                return window._replace(pieces=pieces), own
            size //= 2


def _hider_of_bundle(folder: Path) -> NameHider | WordListHider | None:
    speller = Speller.of_bundle(folder)
    if (folder / TOPICS_FILE).exists():
        return WordListHider(json.loads((folder / TOPICS_FILE).read_bytes()), speller)
    return NameHider(speller) if speller else None


def _within(whole: Window, size: int) -> list[Window]:
    if len(whole.ids) <= size:
        return [whole]
    return [_around(whole.ids, mention, size) for mention in whole.mentions]


def _around(ids: np.ndarray, mention: Span, size: int) -> Window:
    first, past = mention[0], min(mention[1], mention[0] + size)
    left = max(min(first - (size - (past - first)) // 2, len(ids) - size), 0)
    return Window(ids[left : left + size], [(first - left, past - left)], left)
