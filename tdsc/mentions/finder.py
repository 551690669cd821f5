"""Finds mentions: @handles by rule, and names by an entity recogniser."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tdsc.mentions.names import target_name
from tdsc.mentions.recognisers import Recogniser
from tdsc.records import Entity
from tdsc.text import HANDLE, LINK, PlainText

PIECE_LENGTH = 2_000

_TYPES = {
    label: target_type
    for target_type, labels in {
        "person": "per person",
        "organization": "org organization organisation norp corporation group",
        "place": "loc location place gpe fac",
    }.items()
    for label in labels.split()
}
_AMOUNTS = {"date", "time", "percent", "money", "quantity", "ordinal", "cardinal"}
_EMAIL = r"(?<![\w.+-])\w[\w+-]*(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)+"
_BY_RULE = re.compile(rf"{LINK}|{_EMAIL}|(?P<handle>{HANDLE})")
_NAME = re.compile(r"\w(?:.*\w)?(?:(?<=\.\w)\.)?", re.DOTALL)
_POSSESSIVE = re.compile(r"\s*['’][sS]$")
_NOT_BY_RULE = re.compile("[^\0\n]+")
_ODD_SPACE = re.compile(r"[^\S \r\n]")
_PIECE = re.compile(
    rf".{{1,{PIECE_LENGTH}}}\Z|.{{1,{PIECE_LENGTH}}}(?<=\w{{4}}[.!?])\s"
    rf"|.{{1,{PIECE_LENGTH}}}\s|.{{{PIECE_LENGTH}}}",
    re.DOTALL,
)


class Found(NamedTuple):
    """A mention before it is scored."""

    start: int
    end: int
    target: str
    target_type: str


def find_mentions(texts: Sequence[str], recogniser: Recogniser) -> list[list[Found]]:
    """Each text's mentions, left to right. None overlaps another, a link or an e-mail address."""
    plains = [PlainText(text) for text in texts]
    # A long text is read in pieces that end at a sentence, which bounds the recogniser's memory.
    pieces = [(row, piece) for row, p in enumerate(plains) for piece in _PIECE.finditer(p.text)]
    entities: list[list[Entity]] = [[] for _ in texts]
    recognised = recogniser([_ODD_SPACE.sub(" ", piece[0]) for _, piece in pieces])
    for (row, piece), found in zip(pieces, recognised, strict=True):
        shift = piece.start()
        entities[row] += [Entity(start + shift, end + shift, kind) for start, end, kind in found]
    return [
        [
            Found(plain.given_offset(s), plain.given_offset(e), target_name(plain.text[s:e]), kind)
            for s, e, kind in sorted(_tidy(plain.text, found))
        ]
        for plain, found in zip(plains, entities, strict=True)
    ]


def _tidy(text: str, entities: list[Entity]) -> Iterator[Entity]:
    """The handles, and the entities cut at handles, links and line ends and trimmed to names."""
    for match in _BY_RULE.finditer(text):
        if match["handle"]:
            yield Entity(*match.span(), "handle")
    rest = _BY_RULE.sub(lambda match: "\0" * len(match[0]), text) if entities else text
    for start, end, label in entities:
        if label.lower() in _AMOUNTS:
            continue
        for part in _NOT_BY_RULE.finditer(rest, start, end):
            name = _NAME.search(
                rest, part.start(), part.start() + len(_POSSESSIVE.sub("", part[0]))
            )
            if name and len(name[0]) > 1 and any(map(str.isalpha, name[0])):
                yield Entity(*name.span(), _TYPES.get(label.lower(), "other"))
