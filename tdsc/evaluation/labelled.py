"""Reads labelled targets as a store would meet them: by any alias, and among other names."""

from collections.abc import Sequence
from pathlib import Path

from tdsc.config.watchlist import Watchlist
from tdsc.corpora import locate, read_examples
from tdsc.features.featuriser import Featuriser
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.matcher import Aliases
from tdsc.mentions.recognisers import load_recogniser
from tdsc.records import Example, Span

TEXTS_AT_ONCE = 2_000


def read_labelled(path: Path, watchlist: str | None) -> list[Example]:
    if not watchlist:
        return read_examples(path)
    listed = Watchlist.parse(locate(watchlist, "a watchlist").read_bytes(), watchlist)
    return read_examples(path, Aliases(listed, watchlist).find)


def other_names(texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> list[list[Span]]:
    """The mentions that the shipped recogniser finds in each text, besides those given."""
    recogniser = load_recogniser("default")
    found = [
        mentions
        for first in range(0, len(texts), TEXTS_AT_ONCE)
        for mentions in find_mentions(texts[first : first + TEXTS_AT_ONCE], recogniser)
    ]
    return [
        [x[:2] for x in mentions if not any(x.start < b and a < x.end for a, b in given)]
        for mentions, given in zip(found, spans, strict=True)
    ]


def spans_to_read(
    featuriser: Featuriser, texts: Sequence[str], spans: Sequence[Sequence[Span]]
) -> list[list[Span]]:
    """Each text's spans, and then its other names if the model was trained with those hidden."""
    if not featuriser.hides_all_names:
        return list(map(list, spans))
    others = other_names(texts, spans)
    return [[*own, *more] if own else [] for own, more in zip(spans, others, strict=True)]
