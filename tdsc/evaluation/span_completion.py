"""Completes the spans that a user or a corpus gives: guesses their kinds, and adds the other names.

A model that hides names is trained with every name in a post hidden, and scores a store that way.
So it must also be told of the names that nobody asked about.
"""

from collections.abc import Iterator, Sequence
from itertools import compress

from tdsc.features.featuriser import Featuriser
from tdsc.features.hiding import SpansByText
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.kind_guessing import kinds_at
from tdsc.mentions.recognisers import load_recogniser
from tdsc.records import TargetKind, TargetSpan

TEXTS_AT_ONCE = 2_000


def spans_to_read(featuriser: Featuriser, texts: Sequence[str], spans: SpansByText) -> SpansByText:
    """Return the spans to give a model, which include each text's other names if it hides them.

    For a model that hides every name, the recogniser adds those that were not given, and guesses
    each missing kind (actor, place or topic). Any other model gets the spans as they are.
    """
    if not featuriser.hides_all_names:
        return spans
    return completed_spans(texts, spans, featuriser.recogniser)


def completed_spans(
    texts: Sequence[str], spans: SpansByText, recogniser: str = "default"
) -> list[list[TargetSpan]]:
    """Return each text's given spans, followed by those of the other names in that text.

    The recogniser of this name finds those names, and guesses the kind (actor, place or topic) of
    each given span that has none. A text with no spans is left with none.
    """
    without_kinds = [[span for span in given if not span.kind] for given in spans]
    guesses = guessed_kinds(texts, without_kinds, recogniser)
    names = _names_in(list(dict.fromkeys(compress(texts, spans))), recogniser)
    completed = []
    for text, given in zip(texts, spans, strict=True):
        with_kinds = [span._replace(kind=span.kind or next(guesses)) for span in given]
        other_names = [
            name
            for name in names.get(text, ())
            if not any(name.start < span.end and span.start < name.end for span in given)
        ]
        completed.append(with_kinds + other_names if given else [])
    return completed


def guessed_kinds(
    texts: Sequence[str], spans: SpansByText, recogniser: str = "default"
) -> Iterator[TargetKind]:
    """Yield the recogniser's guess of actor, place or topic for each span of each text."""
    texts, spans = list(compress(texts, spans)), list(filter(None, spans))
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        batch = slice(first, first + TEXTS_AT_ONCE)
        offsets = [[span[:2] for span in given] for given in spans[batch]]
        yield from kinds_at(texts[batch], offsets, load_recogniser(recogniser))


def _names_in(texts: Sequence[str], recogniser: str) -> dict[str, list[TargetSpan]]:
    """Return the spans of the names that the recogniser finds, by text."""
    names = {}
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        batch = texts[first : first + TEXTS_AT_ONCE]
        found = find_mentions(batch, load_recogniser(recogniser))
        for text, mentions in zip(batch, found, strict=True):
            names[text] = [mention.span_to_read for mention in mentions]
    return names
