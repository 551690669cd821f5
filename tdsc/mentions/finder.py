"""Finds mentions: a watchlist's names, @handles by rule, and others by an entity recogniser."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tdsc.mentions.bare_surnames import FullNames
from tdsc.mentions.entity_cleanup import clean_entities
from tdsc.mentions.german_cases import plain_form
from tdsc.mentions.kind_guessing import kind_of_entity, kind_of_listed
from tdsc.mentions.possessives import name_includes_s
from tdsc.mentions.recognisers import Recogniser
from tdsc.mentions.target_names import target_name
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.records import Entity, Span, TargetKind, TargetSpan
from tdsc.text import PlainText, unstyled

PIECE_LENGTH = 2_000  # characters of one text that the recogniser reads at a time

_UNUSUAL_SPACE = re.compile(r"[^\S \r\n]")
_PIECE = re.compile(
    rf".{{1,{PIECE_LENGTH}}}\Z|.{{1,{PIECE_LENGTH}}}(?<=\w{{4}}[.!?])\s"
    rf"|.{{1,{PIECE_LENGTH}}}\s|.{{{PIECE_LENGTH}}}",
    re.DOTALL,
)
"""A piece ends with the text, or else with a sentence, or else at a space, or else anywhere."""


class FoundMention(NamedTuple):
    """A mention before it is scored. Its offsets are in the text as it was given."""

    start: int
    end: int
    target: str
    target_type: str
    kind: TargetKind | None = None

    @property
    def span_to_read(self) -> TargetSpan:
        """Return the span that a model is given for this mention.

        For a handle that is only its @, as a bundle's own tokeniser decides how far one reaches.
        """
        is_handle = self.target_type == "handle" and self.target.startswith("@")
        end = self.start + 1 if is_handle else self.end
        return TargetSpan(self.start, end, self.kind, self.target)


def find_mentions(
    texts: Sequence[str], recogniser: Recogniser, matcher: WatchlistMatcher | None = None
) -> list[list[FoundMention]]:
    """Find the watchlist's targets, handles and other names in each text, from left to right.

    No mention overlaps another, a link or an e-mail address.
    """
    plains = [PlainText(text) for text in texts]
    readable = [unstyled(plain.text) for plain in plains]
    recognised = _recognise_in_pieces(readable, recogniser)

    def kind_of(target: str, target_type: str) -> TargetKind:
        """Return whether a target is an actor, a place or a topic, by its entry if it is listed."""
        if matcher and target in matcher.targets:
            return kind_of_listed(target, target_type, recogniser)
        return kind_of_entity(target, target_type, recogniser)

    return [
        [
            FoundMention(
                plain.given_offset(start),
                plain.given_offset(end),
                target,
                target_type,
                kind_of(target, target_type),
            )
            for start, end, target, target_type in sorted(_link_to_targets(text, entities, matcher))
        ]
        for plain, text, entities in zip(plains, readable, recognised, strict=True)
    ]


def _recognise_in_pieces(texts: Sequence[str], recogniser: Recogniser) -> list[list[Entity]]:
    """Return each text's entities. Long texts are read in pieces, to bound the memory needed."""
    pieces = [(row, piece) for row, text in enumerate(texts) for piece in _PIECE.finditer(text)]
    recognised = recogniser([_UNUSUAL_SPACE.sub(" ", piece[0]) for _, piece in pieces])
    entities: list[list[Entity]] = [[] for _ in texts]
    for (row, piece), found in zip(pieces, recognised, strict=True):
        shift = piece.start()
        entities[row] += [Entity(start + shift, end + shift, label) for start, end, label in found]
    return entities


def _link_to_targets(
    text: str, entities: list[Entity], matcher: WatchlistMatcher | None
) -> Iterator[tuple[int, int, str, str]]:
    """Yield the start, end, target and target type of each mention in a text, in no fixed order.

    Mentions come from the watchlist's matches and from the recogniser's `entities`. An entity that
    overlaps a match is dropped. A surname on its own may count for a full name that the same text
    gives.
    """
    names = clean_entities(text, entities)
    types = {(start, end): entity_type for start, end, entity_type in names}
    matches, lookalikes = matcher.find(text, types) if matcher else ([], set())
    taken = {offset for start, end, _ in matches for offset in range(start, end)}
    for start, end, target in matches:
        yield start, end, target.name, target.type
    unlisted = [
        (start, end, _target_at(text, (start, end), entity_type), entity_type)
        for (start, end), entity_type in types.items()
        if (start, end) not in lookalikes and taken.isdisjoint(range(start, end))
    ]
    people = [
        (start, name)
        for start, _, name, entity_type in unlisted
        if entity_type == "person" and " " in name
    ]
    listed = (target_name(text[start:end]) for start, end, _ in matches)
    full_names = FullNames(text, people, rivals=listed) if people else None
    for start, end, name, entity_type in unlisted:
        if full_names and (full_name := full_names.meant_by(name, start)):
            yield start, end, full_name, "person"
        elif name_includes_s(text, start, end) and taken.isdisjoint((end, end + 1)):
            yield start, end + len("'s"), f"{name}'s", entity_type
        elif not (matcher and name in matcher.targets):  # only a match counts for a listed target
            yield start, end, name, entity_type


def _target_at(text: str, span: Span, entity_type: str) -> str:
    """Return the target of a name that is on no watchlist."""
    return plain_form(target_name(text[slice(*span)]), text, span, entity_type)
