"""Turns texts and their mentions into windows, with trees and pieces where a model uses them."""

import json
from collections.abc import Sequence
from itertools import compress, islice, pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import safetensors.numpy

from tdsc.features.batches import Batch, make_batch
from tdsc.features.dependency_trees import Parser
from tdsc.features.hiding import NameHider, SpansByText
from tdsc.features.hiding_by_word_list import TOPICS_FILE, WordListHider
from tdsc.features.spelling import Speller
from tdsc.features.token_table import TokenTable, lengths_of, token_table
from tdsc.features.tokens import Tokens, spell_out
from tdsc.features.vocabulary import UNKNOWN_ID, Vocabulary
from tdsc.features.windows import Window, window_around, windows_of_at_most
from tdsc.features.word_pieces import PieceTokeniser
from tdsc.records import Span, TargetSpan

VOCABULARY_FILE = "vocabulary.json"
VECTORS_FILE = "vectors.safetensors"

GivenSpans = Sequence[Sequence[Span | TargetSpan]]
"""Each text's mentions. Offsets alone are a mention whose kind is not known."""

_ONLY_THE_UNKNOWN_WORD = np.array([UNKNOWN_ID], np.int32)


class _SpelledWindow(NamedTuple):
    """A window, and its tokens as they are written, for the parser to read."""

    window: Window
    spellings: tuple[str, ...]


class Featuriser:
    """Everything between a text and a model's input. Training and scoring use the same one.

    A model that reads dependency trees has a `parser`, one with an encoder has a `tokeniser`, and
    one that may not see names has a `hider`. `recogniser` is the name of the entity recogniser that
    found the names in its training texts.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        max_tokens: int,
        parser: Parser | None = None,
        tokeniser: PieceTokeniser | None = None,
        hider: NameHider | WordListHider | None = None,
        recogniser: str = "default",
    ) -> None:
        self.vocabulary = vocabulary
        self.max_tokens = max_tokens
        self.parser = parser
        self.tokeniser = tokeniser
        self.hider = hider
        self.recogniser = recogniser
        self._word_ids = {word: index for index, word in enumerate(vocabulary.words)}

    @classmethod
    def of_bundle(cls, folder: Path, max_tokens: int, recogniser: str = "default") -> Self:
        """Load the featuriser that is saved in a bundle's folder."""
        vocabulary = Vocabulary(
            json.loads((folder / VOCABULARY_FILE).read_bytes()),
            **safetensors.numpy.load_file(folder / VECTORS_FILE),
        )
        return cls(
            vocabulary,
            max_tokens,
            parser=Parser.of_bundle(folder),
            tokeniser=PieceTokeniser.of_bundle(folder),
            hider=_hider_of_bundle(folder),
            recogniser=recogniser,
        )

    @property
    def hides_all_names(self) -> bool:
        """Whether training hid every name from the model, and not just the labelled targets."""
        return bool(self.hider and self.hider.hides_all_names)

    def files(self) -> dict[str, bytes]:
        """Return the files that save this featuriser in a bundle, by name."""
        arrays = {"codes": self.vocabulary.codes, "scales": self.vocabulary.scales}
        if self.vocabulary.in_lexicon is not None:
            arrays["in_lexicon"] = self.vocabulary.in_lexicon
        files = {
            VOCABULARY_FILE: f"{json.dumps(self.vocabulary.words)}\n".encode(),
            VECTORS_FILE: safetensors.numpy.save(arrays),
        }
        for part in (self.parser, self.tokeniser, self.hider):
            if part:
                files |= part.files()
        return files

    def table(self, texts: Sequence[str], spans: GivenSpans) -> TokenTable:
        """Tokenise the texts, with placeholders for names if this model may not see them.

        `spans` has each text's mentions.
        """
        return self._tokenise_and_hide(*self._respell(texts, spans))

    def windows(self, texts: Sequence[str], spans: GivenSpans) -> list[Window]:
        """Cut the texts into windows, the runs of tokens that the model reads in one pass each.

        Each mention in `spans` is in one window, and the mentions keep their order. A text may give
        several windows. One with no mention gives none.
        """
        texts_with_mentions = list(compress(texts, spans))
        texts, names = self._respell(texts_with_mentions, list(filter(None, spans)))
        table = self._tokenise_and_hide(texts, names)
        whole_texts = self._whole_text_windows(table, names)
        if not (self.parser or self.tokeniser):
            return [
                window
                for whole_text in whole_texts
                for window in windows_of_at_most(self.max_tokens, whole_text)
            ]
        spelled: list[_SpelledWindow] = []
        for row, whole_text in enumerate(whole_texts):
            spellings = self._spell_out(texts[row], table.tokens_of(row), whole_text, names[row])
            spelled += self._spelled_windows(whole_text, spellings)
        windows = [window for window, _ in spelled]
        if not self.parser:
            return windows
        trees = self.parser.trees([spellings for _, spellings in spelled])
        return [window._replace(tree=tree) for window, tree in zip(windows, trees, strict=True)]

    def passages(self, texts: Sequence[str]) -> list[Window]:
        """Return the model's input for texts that are labelled as a whole, and have no target.

        Each text gives one window with no mention, which holds its first `max_tokens` tokens.
        """
        no_spans: SpansByText = [[]] * len(texts)
        whole_texts = self._whole_text_windows(self.table(texts, no_spans), no_spans)
        return [Window(whole_text.ids[: self.max_tokens], []) for whole_text in whole_texts]

    def batch(self, windows: Sequence[Window]) -> Batch:
        """Return the windows as padded tensors, with this vocabulary's word vectors."""
        return make_batch(windows, self.vocabulary)

    def with_unknown(self, window: Window, token: int) -> Window:
        """Return a copy of a model's input with the token at this index made the unknown word.

        Scoring the copy shows how much that token matters. The dependency tree is kept.
        """
        ids = window.ids.copy()
        ids[token] = UNKNOWN_ID
        pieces = window.pieces
        if pieces and self.tokeniser:
            first, past = pieces.of_tokens[token]
            pieces = pieces._replace(ids=pieces.ids.copy())
            pieces.ids[first:past] = self.tokeniser.unknown
        return window._replace(ids=ids, pieces=pieces)

    def _respell(
        self, texts: Sequence[str], spans: GivenSpans
    ) -> tuple[Sequence[str], SpansByText]:
        """Prepare texts and mentions for hiding names, and return each mention as a `TargetSpan`.

        If the model hides names, spellings are normalised and each mention is narrowed to the name
        in it. Otherwise the texts and offsets stay as they are.
        """
        target_spans = [
            [span if isinstance(span, TargetSpan) else TargetSpan(*span) for span in of_text]
            for of_text in spans
        ]
        return self.hider.respell(texts, target_spans) if self.hider else (texts, target_spans)

    def _tokenise_and_hide(self, texts: Sequence[str], spans: SpansByText) -> TokenTable:
        """Tokenise the texts and, if the model may not see names, replace them by placeholders."""
        table = token_table(texts)
        return self.hider.hide(table, texts, spans) if self.hider else table

    def _spell_out(
        self, text: str, tokens: Tokens, whole_text: Window, spans: Sequence[TargetSpan]
    ) -> list[str]:
        """Return each token as written text, for a parser or an encoder to read.

        If the model hides names, they are replaced by stand-ins such as Smith.
        """
        if not self.hider:
            return spell_out(text, tokens)
        targets = {
            first: span.target for (first, _), span in zip(whole_text.mentions, spans, strict=True)
        }
        return self.hider.spell_out(text, tokens, targets)

    def _whole_text_windows(self, table: TokenTable, spans: SpansByText) -> list[Window]:
        """Return each whole text as word ids, with the range of tokens that each mention covers.

        No text is cut, however long. An empty text gets one token, the unknown word.
        """
        ids_of_words = [self._word_ids.get(word, UNKNOWN_ID) for word in table.words]
        ids = np.array(ids_of_words, np.int32)[table.entries]
        bounds = table.bounds
        tokens_in_earlier_texts = bounds[:-1].repeat(lengths_of(spans))
        firsts, pasts = (np.stack(table.locate(spans)) - tokens_in_earlier_texts).tolist()
        mentions = zip(firsts, pasts, strict=True)
        windows = []
        for (first, past), of_text in zip(pairwise(bounds.tolist()), spans, strict=True):
            text_ids = ids[first:past] if first < past else _ONLY_THE_UNKNOWN_WORD
            windows.append(Window(text_ids, list(islice(mentions, len(of_text)))))
        return windows

    def _spelled_windows(self, whole_text: Window, spellings: list[str]) -> list[_SpelledWindow]:
        """Cut a text into a window around each mention, with the written tokens of each window.

        This is for models with a parser or an encoder. An encoder from which names are hidden reads
        a text once for all its mentions, so it gets one window if the text fits.
        """
        if self.tokeniser and self.hider and len(whole_text.ids) <= self.max_tokens:
            pieces = self.tokeniser.cut_around_names(spellings)
            if len(pieces.ids) < self.tokeniser.limit:
                return [_SpelledWindow(whole_text._replace(pieces=pieces), ())]
        return [
            self._spelled_window_around(mention, whole_text.ids, spellings)
            for mention in whole_text.mentions
        ]

    def _spelled_window_around(
        self, mention: Span, ids: np.ndarray, spellings: list[str]
    ) -> _SpelledWindow:
        """Return the tokens around one mention, and their word pieces if the model has an encoder.

        This window of tokens is halved until its pieces fit the encoder, and the mention stays in
        it.
        """
        size = self.max_tokens
        while True:
            window = window_around(mention, ids, size)
            in_window = tuple(spellings[window.start : window.start + size])
            if not self.tokeniser:
                return _SpelledWindow(window, in_window)
            if self.hider:
                pieces = self.tokeniser.cut_around_names(in_window)
            else:
                pieces = self.tokeniser.cut(in_window, window.mentions[0])
            if len(pieces.ids) < self.tokeniser.limit or size == 1:
                return _SpelledWindow(window._replace(pieces=pieces), in_window)
            size //= 2


def _hider_of_bundle(folder: Path) -> NameHider | WordListHider | None:
    """Load what hides names from a saved model, as in its training, or None if it reads names."""
    speller = Speller.of_bundle(folder)
    if (folder / TOPICS_FILE).exists():
        return WordListHider(json.loads((folder / TOPICS_FILE).read_bytes()), speller)
    return NameHider(speller) if speller else None
