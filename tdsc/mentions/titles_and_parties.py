"""Two rules for names that a recogniser misses: a name after a title, and a well-known party."""

import re
from collections.abc import Iterator

from tdsc.mentions.ordinary_words import is_ordinary
from tdsc.records import Entity

_CAPITALISED_WORD = "[A-ZÀ-Þ][a-zß-ÿ][A-Za-zß-ÿ]+"
_NAME_AFTER_TITLE = re.compile(
    r"(?:(?:Dr|Mr|Mrs|Ms|Prof)(?:\. ?| )|(?:Sen|Gov|Rep|Rev)\. ?)"
    rf"(?P<name>{_CAPITALISED_WORD}(?:[ -]{_CAPITALISED_WORD})?)\b"
)
_PARTIES = frozenset(
    {"tories", "dems", "democrats", "republicans", "libdems", "gop", "ukip", "snp", "bjp"}
)
"""Names of parties that mean nothing else, in whatever case."""
_PARTY = re.compile(rf"(?<![\w-])(?:{'|'.join(sorted(_PARTIES))})(?![\w-])", re.IGNORECASE)


def titled_names_and_parties(text: str) -> Iterator[Entity]:
    """Yield each name that follows a title such as Dr., and then each well-known party."""
    for match in _NAME_AFTER_TITLE.finditer(text):
        starts_a_word = not text[match.start() - 1 : match.start()].isalnum()
        if starts_a_word and not is_ordinary(match["name"].split()[0]):
            yield Entity(*match.span("name"), "person")
    # Most texts name no party, and a search for substrings is faster than the pattern.
    if any(map(text.lower().__contains__, _PARTIES)):
        yield from (Entity(*match.span(), "organization") for match in _PARTY.finditer(text))
