"""The model that `tdsc.load` gives: texts in, scored mentions out."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.folder import load_bundle
from tdsc.errors import InputError
from tdsc.evaluation.labelled import spans_to_read
from tdsc.mentions.finder import Found, find_mentions
from tdsc.mentions.names import target_name
from tdsc.mentions.recognisers import load_recogniser
from tdsc.records import LABELS, MAX_MENTIONS, MAX_TEXT_LENGTH, Mention, Span
from tdsc.text import PlainText, checked_span, find_name

Target = str | Sequence[int]
"""A name, which stands for every occurrence of it, or the offsets of one mention."""


class Model:
    def __init__(self, ensemble: Ensemble) -> None:
        self._ensemble = ensemble

    def predict(
        self, texts: Iterable[str], targets: Iterable[Iterable[Target]] | None = None
    ) -> list[list[Mention]]:
        """One list of mentions for each text.

        Without `targets`, mentions are found, left to right. With it, each text has a list of
        names and (start, end) offsets, whose order is kept. A name that is absent gives no mention.
        """
        texts = _checked_texts(texts)
        if targets is None:
            found = find_mentions(texts, load_recogniser("default"))
        else:
            found = list(map(_locate, texts, _checked_targets(targets, len(texts))))
        spans = [[(mention.start, mention.end) for mention in own] for own in found]
        if targets is not None:
            spans = spans_to_read(self._ensemble.featuriser, texts, spans)
        for index, own in enumerate(spans):
            if len(own) > MAX_MENTIONS:
                raise InputError(f"texts[{index}] has over {MAX_MENTIONS:,} mentions. Split it.")
        return score_mentions(self._ensemble, texts, found, spans)


def load_model(bundle: str | os.PathLike[str]) -> Model:
    return Model(load_bundle(bundle).ensemble)


def score_mentions(
    ensemble: Ensemble,
    texts: Sequence[str],
    found: Sequence[Sequence[Found]],
    spans: Sequence[Sequence[Span]],
) -> list[list[Mention]]:
    """Each text's `spans` are those of its mentions, and then any other names to hide."""
    rows = iter(ensemble.probabilities(texts, spans).tolist())
    return [
        list(map(partial(_mention, text), own, list(islice(rows, len(marked)))))
        for text, own, marked in zip(texts, found, spans, strict=True)
    ]


def _mention(text: str, found: Found, probabilities: list[float]) -> Mention:
    start, end, target, _ = found
    label = LABELS[probabilities.index(max(probabilities))]
    return Mention(text[start:end], start, end, target, label, *probabilities)


def _locate(text: str, targets: Iterable[Target]) -> list[Found]:
    found = []
    for target in targets:
        if isinstance(target, str):
            found += [Found(*span, target, "other") for span in find_name(text, target)]
        else:
            start, end = checked_span(text, target)
            found.append(Found(start, end, target_name(PlainText(text[start:end]).text), "other"))
    return found


def _checked_texts(texts: Iterable[str]) -> list[str]:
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
