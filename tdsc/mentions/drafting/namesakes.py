"""Tells whether a longer name that an alias matches is someone else's, or a place's."""

from tdsc.mentions.drafting.counted_names import CountedName
from tdsc.mentions.drafting.person_names import (
    GENERATIONS,
    OFFICES,
    is_given_name,
    is_same_given_name,
    may_be_a_name,
    words_of,
)
from tdsc.mentions.ordinary_words import is_ordinary
from tdsc.mentions.watchlist_matcher import Match

_PLACE_WORDS = frozenset(
    {"county", "city", "street", "st", "avenue", "road", "park", "square", "tower", "hotel"}
    | {"airport", "bridge", "university", "college", "school", "hospital", "center", "centre"}
)


def is_namesake(
    name: CountedName,
    match: Match,
    target_spellings: list[tuple[str, ...]],
    known_surnames: set[str],
) -> bool:
    """Return whether a longer name in which a target matches is another person's, or a place's.

    The word beside the match decides, as in "Hunter Biden". It makes no namesake if it is in one of
    the target's own names, `target_spellings`, or if it is among the `known_surnames` of well-known
    people, as in "Biden Harris".
    """
    if match.target.type == "organization":
        return _is_namesake_of_organisation(name, match)
    if match.target.type not in ("person", "other") or name.type == "handle":
        return False
    next_word = words_of(" ".join(name.written[match.end :].split()))[:1]
    if not (GENERATIONS | _PLACE_WORDS).isdisjoint(next_word):
        return True
    neighbour = _word_beside(name, match, target_spellings)
    folded = "".join(words_of(neighbour))
    return (
        name.type == "person"
        and neighbour[:1].isupper()
        and may_be_a_name(folded)
        and (folded not in known_surnames or is_given_name(folded))
        and not any(
            is_same_given_name(folded, word) for words in target_spellings for word in words
        )
    )


def _is_namesake_of_organisation(name: CountedName, match: Match) -> bool:
    """Return whether an organisation's name is here just a word in a place's or a person's name.

    Only a name that is also an ordinary word can be, and in a person's name only as the surname.
    The Greens are neither Green Bay nor Ann Green.
    """
    is_a_word = is_ordinary(name.written[match.start : match.end])
    ends_the_name = not name.written[match.end :].strip()
    is_a_surname = name.type == "person" and ends_the_name and name.words[0] not in OFFICES
    return is_a_word and " " in name.written and (is_a_surname or name.type == "place")


def _word_beside(name: CountedName, match: Match, target_spellings: list[tuple[str, ...]]) -> str:
    """Return the word next to a target's match in a longer name, or "" if there is none.

    That word may show the name to be someone else's. It is the word before a match that ends in the
    target's surname or ends the name. Otherwise it is the word after the match.
    """
    before = name.written[: match.start].split()
    after = name.written[match.end :].split()
    last_word = words_of(name.written[: match.end])[-1:]
    is_surname = any(words[-1:] == last_word for words in target_spellings if len(words) > 1)
    if after and not is_surname:
        return after[0]
    return before[-1] if before else ""
