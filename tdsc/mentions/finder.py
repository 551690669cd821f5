"""Finds mentions: a watchlist's names, @handles by rule, and others by an entity recogniser."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tdsc.mentions.kinds import kind_of_entity, kind_of_listed
from tdsc.mentions.matcher import WatchlistMatcher
from tdsc.mentions.names import full_names, target_name
from tdsc.mentions.recognisers import Recogniser
from tdsc.mentions.rules import has_own_s, names_by_rule
from tdsc.readers.platforms import REPOST_MARK
from tdsc.records import Entity, Span, TargetKind, TargetSpan
from tdsc.text import EMAIL, HANDLE, LINK, PlainText, unstyled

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
_BY_RULE = re.compile(rf"{REPOST_MARK}|{LINK}|{EMAIL}|(?P<handle>{HANDLE})")
_SIGN_OF_A_RULE = re.compile(r"[@/.]\S+")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z ]*[A-Za-z]")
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
    kind: TargetKind | None = None

    @property
    def span_to_read(self) -> TargetSpan:
        """A handle is marked by its @, as a bundle's own tokeniser decides how far one reaches."""
        is_handle = self.target_type == "handle" and self.target.startswith("@")
        end = self.start + 1 if is_handle else self.end
        return TargetSpan(self.start, end, self.kind, self.target)


def find_mentions(
    texts: Sequence[str], recogniser: Recogniser, matcher: WatchlistMatcher | None = None
) -> list[list[Found]]:
    """Each text's mentions, left to right. None overlaps another, a link or an e-mail address."""
    plains = [PlainText(text) for text in texts]
    readable = [unstyled(plain.text) for plain in plains]
    # A long text is read in pieces that end at a sentence, which bounds the recogniser's memory.
    pieces = [(row, piece) for row, x in enumerate(readable) for piece in _PIECE.finditer(x)]
    entities: list[list[Entity]] = [[] for _ in texts]
    recognised = recogniser([_ODD_SPACE.sub(" ", piece[0]) for _, piece in pieces])
    for (row, piece), found in zip(pieces, recognised, strict=True):
        shift = piece.start()
        entities[row] += [Entity(start + shift, end + shift, kind) for start, end, kind in found]

    def kind_of(target: str, target_type: str) -> TargetKind:
        if matcher and target in matcher.targets:
            return kind_of_listed(target, target_type, recogniser)
        return kind_of_entity(target, target_type, recogniser)

    return [
        [
            Found(
                plain.given_offset(start),
                plain.given_offset(end),
                target,
                target_type,
                kind_of(target, target_type),
            )
            for start, end, target, target_type in sorted(_linked(text, found, matcher))
        ]
        for plain, text, found in zip(plains, readable, entities, strict=True)
    ]


def _linked(
    text: str, entities: list[Entity], matcher: WatchlistMatcher | None
) -> Iterator[tuple[int, int, str, str]]:
    """The watchlist's mentions, and the entities that touch none of them."""
    names = {(start, end): kind for start, end, kind in _tidy(text, entities)}
    matches, lookalikes = matcher.find(text, names) if matcher else ([], set())
    taken = {place for start, end, _ in matches for place in range(start, end)}
    for start, end, target in matches:
        yield start, end, target.name, target.type
    others = [
        (start, end, target_name(text[start:end]), kind)
        for (start, end), kind in names.items()
        if (start, end) not in lookalikes and taken.isdisjoint(range(start, end))
    ]
    people = [name for _, _, name, kind in others if kind == "person" and " " in name]
    listed = (target_name(text[start:end]) for start, end, _ in matches)
    joined = full_names(people, rivals=listed) if people else {}
    for start, end, name, kind in others:
        if name in joined:
            yield start, end, joined[name], "person"
        elif has_own_s(text, start, end) and taken.isdisjoint((end, end + 1)):
            yield start, end + 2, f"{name}'s", kind
        elif not (matcher and name in matcher.targets):  # only a match counts for a listed target
            yield start, end, name, kind


def _tidy(text: str, entities: list[Entity]) -> Iterator[Entity]:
    """The handles, the entities trimmed to names, and the names that only a rule finds."""
    parts, read = [], 0
    for match in _matches_by_rule(text):
        parts += [text[read : match.start()], "\0" * len(match[0])]
        read = match.end()
        if match["handle"]:
            yield Entity(*match.span(), "handle")
    rest = "".join(parts) + text[read:]
    names = [
        Entity(*span, _TYPES.get(label.lower(), "other"))
        for start, end, label in entities
        if label.lower() not in _AMOUNTS
        for span in _names_within(rest, start, end)
    ]
    yield from names
    if by_rule := list(names_by_rule(rest)):
        taken = {place for start, end, _ in names for place in range(start, end)}
        for name in by_rule:
            if taken.isdisjoint(places := range(name.start, name.end)):
                taken.update(places)
                yield name


def _matches_by_rule(text: str) -> Iterator[re.Match[str]]:
    """`_BY_RULE` is slow, so it is tried only on the words that have a sign in them."""
    read = 0
    if mark := _BY_RULE.match(text):  # a repost's mark has spaces in it
        yield mark
        read = mark.end()
    for sign in _SIGN_OF_A_RULE.finditer(text, read):
        after_space = text.rfind(" ", read, sign.start()) + 1
        yield from _BY_RULE.finditer(text, max(after_space, read), sign.end())
        read = sign.end()


def _names_within(text: str, start: int, end: int) -> Iterator[Span]:
    if _PLAIN_NAME.fullmatch(text, start, end):
        yield start, end
        return
    for part in _NOT_BY_RULE.finditer(text, start, end):
        name = _NAME.search(text, part.start(), part.start() + len(_POSSESSIVE.sub("", part[0])))
        if name and len(name[0]) > 1 and any(map(str.isalpha, name[0])):
            yield name.span()
