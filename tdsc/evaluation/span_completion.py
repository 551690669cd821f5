"""Completes the spans that a user or a corpus gives: guesses their kinds, and adds the other names.

A model that hides names is trained with every name in a post hidden, and scores a store that way.
So it must also be told of the names that nobody asked about.
"""

from collections.abc import Iterator, Sequence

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
    return completed_spans(texts, spans) if featuriser.hides_all_names else spans


def completed_spans(texts: Sequence[str], spans: SpansByText) -> list[list[TargetSpan]]:
    """Return each text's given spans, followed by those of the other names in that text.

    The shipped recogniser finds those names, and guesses the kind (actor, place or topic) of each
    given span that has none. A text with no spans is left with none.
    """
    recogniser = load_recogniser("default")
    guesses = guessed_kinds(texts, spans)
    completed = []
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        batch = slice(first, first + TEXTS_AT_ONCE)
        for given, found in zip(spans[batch], find_mentions(texts[batch], recogniser), strict=True):
            # `guesses` runs on through all texts, and each text takes one for each of its spans.
            with_kinds = [
                span._replace(kind=span.kind or guess)
                for span, guess in zip(given, guesses, strict=False)
            ]
            other_names = [
                mention.span_to_read
                for mention in found
                if not any(mention.start < span.end and span.start < mention.end for span in given)
            ]
            completed.append(with_kinds + other_names if given else [])
    return completed


def guessed_kinds(texts: Sequence[str], spans: SpansByText) -> Iterator[TargetKind]:
    """Yield the shipped recogniser's guess of actor, place or topic for each span of each text."""
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        batch = slice(first, first + TEXTS_AT_ONCE)
        offsets = [[span[:2] for span in given] for given in spans[batch]]
        yield from kinds_at(texts[batch], offsets, load_recogniser("default"))
