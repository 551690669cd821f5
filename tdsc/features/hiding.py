"""Takes names out of a post before a model reads it, so that the model cannot favour anyone.

What the model reads depends only on a target's kind. An actor becomes one placeholder and a place
another, whatever the name's length. A topic stays readable, as "tax cuts" carries meaning.

People, organisations and handles are all actors. A handle does not say whether it is a person's or
a party's, so only one kind for all three gives a name and its handle the same score.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tdsc.features.spelling import Speller
from tdsc.features.token_table import TokenTable
from tdsc.features.tokens import HANDLE_WORD, NAME, PLACE, Tokens, spell_out
from tdsc.records import TargetSpan

STAND_INS = {
    NAME: ("Smith", "Jones", "Miller", "Davis", "Taylor", "Wilson", "Moore", "Evans", "Baker"),
    PLACE: ("Springfield", "Dover", "Salem", "Bristol", "Richmond"),
}
"""The names that an encoder reads for each placeholder, in the order that they are given out."""

FEWEST_LETTERS_IN_A_SHARED_NAME = 4

SpansByText = Sequence[Sequence[TargetSpan]]
"""For each of several texts, its mentions."""


class NameHider:
    """Hides names from a model, with one placeholder for actors and another for places.

    An actor is a person, an organisation or a handle. A mention of unknown kind counts as one.
    """

    hides_all_names = True
    """Whether the model was trained with every name hidden, and not only the labelled ones."""

    def __init__(self, speller: Speller) -> None:
        self.speller = speller

    def files(self) -> dict[str, bytes]:
        """Return the files that save this hider in a bundle, by name."""
        return self.speller.files()

    def respell(
        self, texts: Sequence[str], spans: SpansByText
    ) -> tuple[Sequence[str], SpansByText]:
        """Normalise the texts' spelling, and narrow each mention to the name in it."""
        return self.speller.respell_all(texts, spans)

    def hide(self, table: TokenTable, texts: Sequence[str], spans: SpansByText) -> TokenTable:
        """Replace each handle, and each mention that is not a topic, by one placeholder token."""
        names = [[span for span in of_text if span.kind != "topic"] for of_text in spans]
        firsts, pasts = table.locate(names)
        is_place = np.array([span.kind == "place" for span in chain.from_iterable(names)], bool)
        has_tokens = firsts < pasts
        name_entry = len(table.words)
        place_entry = name_entry + 1
        entries = table.entries.copy()
        entries[firsts[has_tokens]] = np.where(is_place[has_tokens], place_entry, name_entry)
        with_placeholders = table._replace(
            words=[*(NAME if word == HANDLE_WORD else word for word in table.words), NAME, PLACE],
            spellings=[*table.spellings, NAME, PLACE],
            entries=entries,
        )
        return with_placeholders.joined(firsts, pasts)

    def spell_out(self, text: str, tokens: Tokens, targets: Mapping[int, str | None]) -> list[str]:
        """Return the tokens as text for an encoder, with a name like Smith for each placeholder.

        These stand-in names are given out in order of appearance, and the mentions of one target
        share one. `targets` maps the index of a mention's first token to its target, where that is
        known.
        """
        spellings = spell_out(text, tokens)
        seen: dict[str, list[_SeenTarget]] = {placeholder: [] for placeholder in STAND_INS}
        for token, (word, start, end) in enumerate(zip(*tokens, strict=True)):
            if word in STAND_INS:
                number = _find_or_add_target(seen[word], text[start:end], targets.get(token))
                stand_in = STAND_INS[word][number % len(STAND_INS[word])]
                spellings[token] = spellings[token].replace(word, stand_in)
        return with_spaces_in_hashtags(spellings)


def with_spaces_in_hashtags(spellings: list[str]) -> list[str]:
    """Return the spelled tokens with a space between the words of each #HashTag."""
    spaced = list(spellings)
    for token in range(1, len(spaced)):
        if spaced[token - 1][-1].isalnum() and spaced[token][0].isupper():
            spaced[token - 1] += " "
    return spaced


def share_a_name(one: str, other: str) -> bool:
    """Return whether the letters of one name are in the other, as "bell" is in "marcusbell"."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) >= FEWEST_LETTERS_IN_A_SHARED_NAME and short in long)


class _SeenTarget(NamedTuple):
    """A target that a post has mentioned already."""

    letters: str  # of its first mention, in lower case
    name: str | None  # if it is known


def _find_or_add_target(seen: list[_SeenTarget], mention: str, target: str | None) -> int:
    """Return the index of a mention's target in a post's list of targets, adding it if it is new.

    A target was `seen` before if it has the same name or, failing that, if the letters of one
    mention contain the other's.
    """
    letters = re.sub(r"[\W_]", "", mention.casefold())
    for number, other in enumerate(seen):
        if target and target == other.name:
            return number
    for number, other in enumerate(seen):
        if share_a_name(letters, other.letters):
            return number
    seen.append(_SeenTarget(letters, target))
    return len(seen) - 1
