"""Reads labelled targets as a store would meet them: by any alias, and among other names."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tdsc.config.watchlist import Watchlist
from tdsc.corpora import locate, read_examples
from tdsc.features.featuriser import Featuriser
from tdsc.features.hiding import AllSpans
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.kinds import kinds_at
from tdsc.mentions.matcher import Aliases
from tdsc.mentions.names import target_name
from tdsc.mentions.recognisers import load_recogniser
from tdsc.records import Example, TargetKind, TargetSpan
from tdsc.text import PlainText

TEXTS_AT_ONCE = 2_000


def read_labelled(path: Path, watchlist: str | None) -> list[Example]:
    """Read a labelled file. A target that is on the watchlist takes its kind from there."""
    if not watchlist:
        return read_examples(path)
    aliases, recogniser = _aliases(watchlist), load_recogniser("default")
    examples = []
    for example in read_examples(path, aliases.find):
        listed = None if example.kind else aliases.target_at(example.text, example.spans[0])
        kind = aliases.kind_of(listed, recogniser) if listed else example.kind
        examples.append(example._replace(kind=kind))
    return examples


def targets_of(examples: Sequence[Example], watchlist: str | None) -> list[str]:
    """The name that a store gives each example's first mention."""
    aliases = _aliases(watchlist) if watchlist else None
    return [
        (aliases and aliases.target_at(text, span))
        or target_name(PlainText(text[slice(*span)]).text)
        for text, (span, *_), *_ in examples
    ]


def _aliases(watchlist: str) -> Aliases:
    listed = Watchlist.parse(locate(watchlist, "a watchlist").read_bytes(), watchlist)
    return Aliases(listed, watchlist)


def spans_to_read(featuriser: Featuriser, texts: Sequence[str], spans: AllSpans) -> AllSpans:
    """Complete the given spans, if the model was trained with all names hidden."""
    return completed_spans(texts, spans) if featuriser.hides_all_names else spans


def completed_spans(texts: Sequence[str], spans: AllSpans) -> list[list[TargetSpan]]:
    """Return each text's spans, each with a kind, and after them the other names in that text.

    The shipped recogniser finds those names, and gives a kind to each span that has none.
    """
    recogniser, guesses = load_recogniser("default"), guessed_kinds(texts, spans)
    completed = []
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        some = slice(first, first + TEXTS_AT_ONCE)
        for given, found in zip(spans[some], find_mentions(texts[some], recogniser), strict=True):
            own = [
                span._replace(kind=span.kind or guess)
                for span, guess in zip(given, guesses, strict=False)
            ]
            others = [
                mention.span_to_read
                for mention in found
                if not any(mention.start < span.end and span.start < mention.end for span in given)
            ]
            completed.append(own + others if given else [])
    return completed


def guessed_kinds(texts: Sequence[str], spans: AllSpans) -> Iterator[TargetKind]:
    """Yield the kind that the shipped recogniser gives each span of each text, in order."""
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        some = slice(first, first + TEXTS_AT_ONCE)
        offsets = [[span[:2] for span in given] for given in spans[some]]
        yield from kinds_at(texts[some], offsets, load_recogniser("default"))
