"""Takes names out of a post before a model reads it, so that the model cannot favour anyone.

What the model reads depends only on a target's kind. An actor becomes one placeholder and a place
another, whatever the name's length. A topic stays readable, as "tax cuts" carries meaning.

People, organisations and handles are all actors. A handle does not say whether it is a person's or
a party's, so only one kind for all three gives a name and its handle the same score.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from tdsc.features.spelling import Speller
from tdsc.features.token_table import TokenTable
from tdsc.features.tokens import HANDLE_WORD, NAME, PLACE, Tokens, spell_out
from tdsc.records import TargetSpan

STAND_INS = {
    NAME: ("Smith", "Jones", "Miller", "Davis", "Taylor", "Wilson", "Moore", "Evans", "Baker"),
    PLACE: ("Springfield", "Dover", "Salem", "Bristol", "Richmond"),
}
SHORTEST_SHARED_NAME = 4  # in letters

AllSpans = Sequence[Sequence[TargetSpan]]


class NameHider:
    """Hides actors and places, given each mention's kind. One of unknown kind is an actor."""

    hides_all_names = True
    """Whether the model was trained with every name hidden, and not only the labelled ones."""

    def __init__(self, speller: Speller) -> None:
        self.speller = speller

    def files(self) -> dict[str, bytes]:
        return self.speller.files()

    def respell(self, texts: Sequence[str], spans: AllSpans) -> tuple[Sequence[str], AllSpans]:
        """Return the texts as the model reads them, and each span narrowed to its name."""
        if not texts:
            return texts, spans
        respelled, names = zip(*map(self.speller.respell, texts, spans), strict=True)
        return respelled, names

    def hide(self, table: TokenTable, texts: Sequence[str], spans: AllSpans) -> TokenTable:
        """Put a placeholder in the place of each handle, and of each span that is no topic."""
        names = [[span for span in own if span.kind != "topic"] for own in spans]
        firsts, pasts = table.locate(names)
        is_place = np.array([span.kind == "place" for span in chain.from_iterable(names)], bool)
        table = table._replace(
            words=[*(NAME if word == HANDLE_WORD else word for word in table.words), NAME, PLACE],
            spellings=[*table.spellings, NAME, PLACE],
        )
        entries = table.entries.copy()
        has_tokens = firsts < pasts
        entries[firsts[has_tokens]] = len(table.words) - 2 + is_place[has_tokens]
        return table._replace(entries=entries).joined(firsts, pasts)

    def spell_out(self, text: str, tokens: Tokens, targets: Mapping[int, str | None]) -> list[str]:
        """Spell the tokens for an encoder, with a stand-in name for each placeholder.

        Stand-ins are given out in order of appearance, and the mentions of one target share one.
        `targets` has a mention's target, where that is known, by the number of its first token.
        """
        spellings = spell_out(text, tokens)
        met: dict[str, list[_Named]] = {placeholder: [] for placeholder in STAND_INS}
        for token, (word, start, end) in enumerate(zip(*tokens, strict=True)):
            if word in STAND_INS:
                number = _number_among(met[word], text[start:end], targets.get(token))
                stand_in = STAND_INS[word][number % len(STAND_INS[word])]
                spellings[token] = spellings[token].replace(word, stand_in)
        return with_hashtags_parted(spellings)


def with_hashtags_parted(spellings: list[str]) -> list[str]:
    """Put a space between the words of each #HashTag."""
    parted = list(spellings)
    for token in range(1, len(parted)):
        if parted[token - 1][-1].isalnum() and parted[token][0].isupper():
            parted[token - 1] += " "
    return parted


def share_a_name(one: str, other: str) -> bool:
    """Return whether the letters of one name are in the other, as "bell" is in "marcusbell"."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) >= SHORTEST_SHARED_NAME and short in long)


_Named = tuple[str, str | None]
"""The letters of a target's first mention in a post, and the target's name if it is known."""


def _number_among(met: list[_Named], mention: str, target: str | None) -> int:
    """Return the place of a mention's target among those `met` so far, and add it if it is new."""
    letters = re.sub(r"[\W_]", "", mention.casefold())
    for number, (_, other_target) in enumerate(met):
        if target and target == other_target:
            return number
    for number, (other_letters, _) in enumerate(met):
        if share_a_name(letters, other_letters):
            return number
    met.append((letters, target))
    return len(met) - 1
