"""Reads a person's name as given name and surname, to tell another spelling from another person."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from tdsc.mentions.ordinary_words import is_ordinary
from tdsc.mentions.target_names import PARTICLES, fold, slogan_words

LEAST_SIMILARITY = 0.8  # of a misspelling to its word, as difflib measures it
SHORTEST_MISSPELLED = 4  # letters

OFFICES = frozenset(
    re.findall(
        r"\w+",
        "president pres potus vp pm cm mp mep msp mla senator sen rep congressman congresswoman "
        "governor gov mayor speaker leader secretary sec minister chairman judge justice dr mr "
        "mrs ms prof sir dame lord shri smt ji admin elect spkr scty herr",
    )
)
GENERATIONS = frozenset({"jr", "junior", "sr", "ii", "iii"})

_ORDINARY_GIVEN_NAMES = frozenset(
    re.findall(
        r"\w+",
        "angel ben bill chase chip clay cliff dawn dean don drew earl faith grace grant guy hope "
        "hunter jack joy mark miles olive pat pearl penny ray rich robin rod rose sandy sue will",
    )
)
_WITHIN_A_SURNAME = re.compile(
    "|".join([r"['.-]", *(rf"(?<=\b{particle}) " for particle in PARTICLES)])
)
_NICKNAMES = dict(
    re.findall(
        r"(\w+)=(\w+)",
        "andy=andrew bernie=bernard bill=william bob=robert charlie=charles chuck=charles "
        "dave=david dick=richard jim=james joe=joseph liz=elizabeth mike=michael nick=nicholas "
        "rick=richard steve=stephen ted=edward tom=thomas tony=anthony",
    )
)


@lru_cache(maxsize=100_000)
def words_of(name: str) -> tuple[str, ...]:
    """Split a name into words, in lower case and without accents.

    A surname is one word, also if it is O'Neil-Smith or Le Pen.
    """
    return tuple(re.findall(r"[^\W_]+", _WITHIN_A_SURNAME.sub("", fold(name))))


def may_be_a_name(word: str) -> bool:
    """Return whether a word in lower case could be a person's given name or surname.

    An initial, an office, an insult and an ordinary word cannot, unless it is a known given name.
    """
    if len(word) < 2 or not word.isalpha() or word in OFFICES or word in slogan_words():
        return False
    return is_given_name(word) or not is_ordinary(word)


def is_given_name(word: str) -> bool:
    """Return whether the word is one of the few given names that are listed here.

    They are listed because they are also ordinary words, or are or have nicknames.
    """
    return word in _ORDINARY_GIVEN_NAMES or word in _NICKNAMES or word in _NICKNAMES.values()


def is_same_given_name(one: str, other: str) -> bool:
    """Return whether one given name is the other's short form, nickname or misspelling.

    Mitch is Mitchell and Bill is William, but Eric is not Erica.
    """
    short, long = sorted((one, other), key=len)
    return (
        _NICKNAMES.get(one, one) == _NICKNAMES.get(other, other)
        or (len(short) > 2 and long.startswith(short) and len(long) - len(short) > 1)
        or (not long.startswith(short) and is_misspelling(one, other))
    )


def is_misspelling(one: str, other: str) -> bool:
    """Return whether two words start alike and differ only slightly, or in the order of letters."""
    if min(len(one), len(other)) < SHORTEST_MISSPELLED or one[0] != other[0]:
        return False
    if sorted(one) == sorted(other):
        return True
    return SequenceMatcher(None, one, other).ratio() >= LEAST_SIMILARITY
