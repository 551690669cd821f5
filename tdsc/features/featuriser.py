"""Turns texts and their mentions into windows, with trees and pieces where a model uses them."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.numpy

from tdsc.features.batches import Batch, Window, make_batch
from tdsc.features.hiding import NameHider
from tdsc.features.pieces import PieceCutter
from tdsc.features.syntax import Parser
from tdsc.features.tokens import Tokens, spell_out, tokenise
from tdsc.features.vocabulary import Vocabulary
from tdsc.records import Span


class Featuriser:
    def __init__(
        self,
        vocabulary: Vocabulary,
        max_tokens: int,
        parser: Parser | None = None,
        cutter: PieceCutter | None = None,
        hider: NameHider | None = None,
    ) -> None:
        self.vocabulary, self.max_tokens = vocabulary, max_tokens
        self.parser, self.cutter, self.hider = parser, cutter, hider
        self._ids = {word: index for index, word in enumerate(vocabulary.words)}

    @classmethod
    def of_bundle(cls, folder: Path, max_tokens: int) -> Self:
        vocabulary = Vocabulary(
            json.loads((folder / "vocabulary.json").read_bytes()),
            **safetensors.numpy.load_file(folder / "vectors.safetensors"),
        )
        parts = Parser.of_bundle(folder), PieceCutter.of_bundle(folder), NameHider.of_bundle(folder)
        return cls(vocabulary, max_tokens, *parts)

    def files(self) -> dict[str, bytes]:
        arrays = {"codes": self.vocabulary.codes, "scales": self.vocabulary.scales}
        if self.vocabulary.in_lexicon is not None:
            arrays["in_lexicon"] = self.vocabulary.in_lexicon
        return {
            "vocabulary.json": f"{json.dumps(self.vocabulary.words)}\n".encode(),
            "vectors.safetensors": safetensors.numpy.save(arrays),
            **(self.parser.files() if self.parser else {}),
            **(self.cutter.files() if self.cutter else {}),
            **(self.hider.files() if self.hider else {}),
        }

    def tokens(self, text: str, spans: Sequence[Span]) -> Tokens:
        """What the model reads of a text that has these mentions."""
        return self.hider.hide(text, tokenise(text), spans) if self.hider else tokenise(text)

    def windows(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> list[Window]:
        """The windows that hold each text's mentions. Mentions keep their order."""
        spelled = [
            pair
            for text, text_spans in zip(texts, spans, strict=True)
            if text_spans
            for pair in self._spelled_windows(text, text_spans)
        ]
        if not self.parser:
            return [window for window, _ in spelled]
        trees = self.parser.trees([spellings for _, spellings in spelled])
        return [w._replace(tree=tree) for (w, _), tree in zip(spelled, trees, strict=True)]

    def passage(self, text: str) -> Window:
        return Window(self._encode(tokenise(text).words[: self.max_tokens]), [])

    def batch(self, windows: Sequence[Window]) -> Batch:
        return make_batch(windows, self.vocabulary)

    def with_unknown(self, window: Window, token: int) -> Window:
        """The window with the unknown word in one token's place, and the same tree."""
        ids, pieces = window.ids.copy(), window.pieces
        ids[token] = 0
        if pieces and self.cutter:
            pieces = pieces._replace(ids=pieces.ids.copy())
            pieces.ids[slice(*pieces.of_tokens[token])] = self.cutter.unknown
        return window._replace(ids=ids, pieces=pieces)

    def _encode(self, words: list[str]) -> np.ndarray:
        return np.array([self._ids.get(word, 0) for word in words] or [0], dtype=np.int32)

    def _spelled_windows(
        self, text: str, spans: Sequence[Span]
    ) -> Iterator[tuple[Window, tuple[str, ...]]]:
        tokens = self.tokens(text, spans)
        ids = self._encode(tokens.words)
        mentions = [
            (bisect_right(tokens.ends, start), bisect_left(tokens.starts, end))
            for start, end in spans
        ]
        if self.parser or self.cutter:
            spellings = spell_out(text, tokens)
            if self.cutter and self.hider and len(ids) <= self.max_tokens:
                pieces = self.cutter.cut_around_names(spellings)
                if len(pieces.ids) < self.cutter.limit:
                    yield Window(ids, mentions, pieces=pieces), ()
                    return
            yield from (self._spelled_window(ids, spellings, mention) for mention in mentions)
        elif len(ids) <= self.max_tokens:
            yield Window(ids, mentions), ()
        else:
            yield from ((_around(ids, mention, self.max_tokens), ()) for mention in mentions)

    def _spelled_window(
        self, ids: np.ndarray, spellings: list[str], mention: Span
    ) -> tuple[Window, tuple[str, ...]]:
        """The window is halved until its pieces fit the encoder, which keeps the mention in it."""
        size = self.max_tokens
        while True:
            window = _around(ids, mention, size)
            own = tuple(spellings[window.start : window.start + size])
            if not self.cutter:
                return window, own
            if self.hider:
                pieces = self.cutter.cut_around_names(own)
            else:
                pieces = self.cutter.cut(own, window.mentions[0])
            if len(pieces.ids) < self.cutter.limit or size == 1:
                return window._replace(pieces=pieces), own
            size //= 2


def _around(ids: np.ndarray, mention: Span, size: int) -> Window:
    first, past = mention[0], min(mention[1], mention[0] + size)
    left = max(min(first - (size - (past - first)) // 2, len(ids) - size), 0)
    return Window(ids[left : left + size], [(first - left, past - left)], left)
