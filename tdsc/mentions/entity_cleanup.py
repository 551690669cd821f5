"""Turns a recogniser's entities into clean names, and adds @handles and names found by rule.

No name overlaps a link, an e-mail address, or the "RT @name:" that opens a repost.
"""

import re
from collections.abc import Iterator

from tdsc.mentions.hashtag_types import type_of_hashtag
from tdsc.mentions.name_trimming import trimmed_name
from tdsc.mentions.titles_and_parties import titled_names_and_parties
from tdsc.readers.platforms.registry import REPOST_MARK
from tdsc.records import Entity, Span
from tdsc.text import EMAIL, HANDLE, LINK

_TYPES_BY_LABEL = {
    label: target_type
    for target_type, labels in {
        "person": "per person",
        "organization": "org organization organisation norp corporation group",
        "place": "loc location place gpe fac",
    }.items()
    for label in labels.split()
}
_LABELS_OF_AMOUNTS = {"date", "time", "percent", "money", "quantity", "ordinal", "cardinal"}
_ADDRESS = re.compile(rf"{REPOST_MARK}|{LINK}|{EMAIL}|(?P<handle>{HANDLE})")
_SIGN_OF_AN_ADDRESS = re.compile(r"[@/.]\S+")
_MASK = "\0"
_UNMASKED_IN_A_LINE = re.compile(f"[^{_MASK}\n]+")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z ]*[A-Za-z]")
_NAME = re.compile(r"\w(?:.*\w)?(?:(?<=\.\w)\.)?", re.DOTALL)
_HASHTAG = re.compile(r"#\w+")
_POSSESSIVE = re.compile(r"\s*['’][sS]$")


def clean_entities(text: str, entities: list[Entity]) -> Iterator[Entity]:
    """Yield a text's handles, a recogniser's entities trimmed to names, and names that it missed.

    The missed ones are names after a title such as Dr., and well-known parties. Dates, amounts and
    the hashtags of elections are dropped. Each type is person, organization, place, handle, hashtag
    or other.
    """
    masked, handles = _mask_addresses(text)
    yield from handles
    names = [
        name
        for start, end, label in entities
        if label.lower() not in _LABELS_OF_AMOUNTS
        for span in _names_within(masked, start, end)
        if (name := _typed_name(text, span, label))
    ]
    yield from names
    found_by_rule = list(titled_names_and_parties(masked))
    if found_by_rule:
        taken = {offset for start, end, _ in names for offset in range(start, end)}
        for missed in found_by_rule:
            offsets = range(missed.start, missed.end)
            if taken.isdisjoint(offsets):
                taken.update(offsets)
                yield missed


def _typed_name(text: str, span: Span, label: str) -> Entity | None:
    """Return the name at a span that a recogniser gave this label, or None if it is no target."""
    entity_type = _TYPES_BY_LABEL.get(label.lower(), "other")
    start, end = trimmed_name(text, span, entity_type)
    if entity_type == "person" and start > 0 and _HASHTAG.fullmatch(text, start - 1, end):
        hashtag_type = type_of_hashtag(text[start:end])
        return Entity(start, end, hashtag_type) if hashtag_type else None
    return Entity(start, end, entity_type)


def _mask_addresses(text: str) -> tuple[str, list[Entity]]:
    """Return the text with its links, e-mail addresses and handles blanked out, and the handles."""
    parts = []
    handles = []
    position = 0
    for match in _find_addresses(text):
        parts += [text[position : match.start()], _MASK * len(match[0])]
        position = match.end()
        if match["handle"]:
            handles.append(Entity(*match.span(), "handle"))
    return "".join(parts) + text[position:], handles


def _find_addresses(text: str) -> Iterator[re.Match[str]]:
    """Yield the match of each link, e-mail address and handle, and of an opening "RT @name:".

    The pattern is slow, so it is tried only at the start and on words that hold @, / or a dot.
    """
    position = 0
    if match := _ADDRESS.match(text):  # the mark of a repost has spaces in it
        yield match
        position = match.end()
    for sign in _SIGN_OF_AN_ADDRESS.finditer(text, position):
        after_space = text.rfind(" ", position, sign.start()) + 1
        yield from _ADDRESS.finditer(text, max(after_space, position), sign.end())
        position = sign.end()


def _names_within(masked: str, start: int, end: int) -> Iterator[Span]:
    """Yield the names in an entity's span, which is split at line breaks and at addresses.

    `masked` is the text with its links, e-mail addresses and handles blanked out. Each part loses
    its outer punctuation and any possessive. A part that has only one character, or no letter, is
    dropped.
    """
    if _PLAIN_NAME.fullmatch(masked, start, end):
        yield start, end
        return
    for part in _UNMASKED_IN_A_LINE.finditer(masked, start, end):
        part_end = part.start() + len(_POSSESSIVE.sub("", part[0]))
        name = _NAME.search(masked, part.start(), part_end)
        if name and len(name[0]) > 1 and any(map(str.isalpha, name[0])):
            yield name.span()
