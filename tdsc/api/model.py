"""The model that `tdsc.load` gives: texts in, scored mentions out."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TypeVar

from tdsc.api.frames import is_table, names_of, values_of, with_mentions
from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.folder import Bundle, load_bundle
from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.evaluation.labelled import spans_to_read
from tdsc.mentions.finder import Found, find_mentions
from tdsc.mentions.matcher import Aliases
from tdsc.mentions.names import target_name
from tdsc.mentions.recognisers import load_recogniser
from tdsc.readers.chunks import CHUNK_RECORDS
from tdsc.readers.languages import language_of
from tdsc.records import (
    LABELS,
    MAX_MENTIONS,
    MAX_TEXT_LENGTH,
    Mention,
    MentionRow,
    TargetKind,
    TargetSpan,
)
from tdsc.scoring.scorer import mention_rows, spans_of
from tdsc.scoring.setup import read_watchlist
from tdsc.storage import storage_path
from tdsc.text import PlainText, checked_span, find_name, without_surrogates

Frame = TypeVar("Frame")

Target = str | Sequence[int]
"""A name, which stands for every occurrence of it, or the offsets of one mention."""


class Model:
    def __init__(self, bundle: Bundle, watchlist: Watchlist | None) -> None:
        self._ensemble, self._languages = bundle.ensemble, tuple(bundle.languages or ["en"])
        aliases = Aliases(watchlist, "the watchlist") if watchlist else None
        self._matcher = aliases.matcher if aliases else None
        self._aliases = aliases

    def predict(
        self, texts: Iterable[str], targets: Iterable[Iterable[Target]] | None = None
    ) -> list[list[Mention]]:
        """One list of mentions for each text.

        Without `targets`, mentions are found, left to right. With it, each text has a list of
        names and (start, end) offsets, whose order is kept. A name that is absent gives no mention.
        """
        texts = _checked_texts(texts)
        if targets is None:
            found = self._find(texts)
        else:
            found = list(map(self._locate, texts, _checked_targets(targets, len(texts))))
        spans: Sequence[Sequence[TargetSpan]] = spans_of(found)
        if targets is not None:
            spans = spans_to_read(self._ensemble.featuriser, texts, spans)
        for index, own in enumerate(spans):
            if len(own) > MAX_MENTIONS:
                raise _too_many_mentions(index)
        return score_mentions(self._ensemble, texts, found, spans)

    def score(self, frame: Frame, text: str = "text") -> Frame:
        """One row a mention: the columns of a pandas, Polars or Arrow table, then a store's own.

        As in a store, an empty text or one in a language that the model cannot read gives none.
        """
        if (given := values_of(frame, text)) is None:
            columns = ", ".join(map(str, names_of(frame)))
            raise InputError(f"{text}: the table has no such column. Give text= one of {columns}.")
        texts = _checked_texts("" if x is None else without_surrogates(str(x)) for x in given)
        tags = {x: column for x in ("lang", "language") if (column := values_of(frame, x))}
        foreign = {
            row
            for row, own in enumerate(texts)
            if language_of({x: tags[x][row] for x in tags}, own, self._languages)
            not in (None, *self._languages)
        }
        if foreign:
            warnings.warn(f"Rows left out, for their language: {len(foreign):,}", stacklevel=2)
        texts = ["" if row in foreign else own for row, own in enumerate(texts)]
        distinct, mentions = list(dict.fromkeys(texts)), dict[str, list[MentionRow]]()
        for first in range(0, len(distinct), CHUNK_RECORDS):
            found = self._find(chunk := distinct[first : first + CHUNK_RECORDS])
            for own, spans in zip(chunk, found, strict=True):
                if len(spans) > MAX_MENTIONS:
                    raise _too_many_mentions(texts.index(own))
            scores = self._ensemble.probabilities(chunk, spans_of(found))
            rows = mention_rows(chunk, found, scores)
            mentions |= {own: scored or [] for own, scored in zip(chunk, rows, strict=True)}
        return with_mentions(frame, [mentions[own] for own in texts])

    def _find(self, texts: Sequence[str]) -> list[list[Found]]:
        return find_mentions(texts, load_recogniser("default"), self._matcher)

    def _locate(self, text: str, targets: Iterable[Target]) -> list[Found]:
        found = []
        for target in targets:
            if isinstance(target, str):
                find = self._aliases.find if self._aliases else find_name
                kind = self._listed_kind(target)
                found += [Found(*span, target, "other", kind) for span in find(text, target)]
            else:
                start, end = checked_span(text, target)
                name = target_name(PlainText(text[start:end]).text)
                found.append(Found(start, end, name, "other", self._listed_kind(name)))
        return found

    def _listed_kind(self, name: str) -> TargetKind | None:
        return self._aliases.kind_of(name, load_recogniser("default")) if self._aliases else None


def load_model(bundle: str | os.PathLike[str], targets: str | os.PathLike[str] | None) -> Model:
    if not isinstance(targets, str | os.PathLike | None):
        raise InputError("targets is the path of a watchlist. Give names to predict instead.")
    watchlist = None if targets is None else read_watchlist(storage_path(targets))
    return Model(load_bundle(bundle), watchlist)


def _too_many_mentions(index: int) -> InputError:
    return InputError(f"texts[{index}] has over {MAX_MENTIONS:,} mentions. Split it.")


def score_mentions(
    ensemble: Ensemble,
    texts: Sequence[str],
    found: Sequence[Sequence[Found]],
    spans: Sequence[Sequence[TargetSpan]],
) -> list[list[Mention]]:
    """Each text's `spans` are those of its mentions, and then any other names to hide."""
    rows = iter(ensemble.probabilities(texts, spans).tolist())
    return [
        list(map(partial(_mention, text), own, list(islice(rows, len(marked)))))
        for text, own, marked in zip(texts, found, spans, strict=True)
    ]


def _mention(text: str, found: Found, probabilities: list[float]) -> Mention:
    start, end, target, *_ = found
    label = LABELS[probabilities.index(max(probabilities))]
    return Mention(text[start:end], start, end, target, label, *probabilities)


def _checked_texts(texts: Iterable[str]) -> list[str]:
    if is_table(texts) or isinstance(texts, Mapping):
        raise InputError(
            'texts is a table. Give its column, as in predict(frame["text"]), or call score(frame).'
        )
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise InputError("texts is not a list. Put even one text in a list: predict([text]).")
    texts = list(texts)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"texts[{index}] is {type(text).__name__}, not str. Drop or fill it.")
        if len(text) > MAX_TEXT_LENGTH:
            raise InputError(
                f"texts[{index}] is longer than {MAX_TEXT_LENGTH:,} characters. Split it."
            )
    return texts


def _checked_targets(targets: Iterable[Iterable[Target]], count: int) -> list[Iterable[Target]]:
    lists = list(targets)
    if len(lists) != count or any(isinstance(x, str) or not isinstance(x, Iterable) for x in lists):
        raise InputError(
            f"targets needs one list for each of the {count} texts. "
            'For two texts, write it like [["Biden"], [(0, 5)]].'
        )
    return lists
