"""Splits a person's name into words, and tells which words can be a name at all."""

import re
from functools import cache, lru_cache
from pathlib import Path

from tdsc.mentions.grammar import GRAMMARS
from tdsc.mentions.ordinary_words import is_ordinary
from tdsc.mentions.target_names import PARTICLES, fold, foreign_slogan_words, slogan_words

OFFICES = frozenset(
    re.findall(
        r"\w+",
        "president pres potus vp pm cm mp mep msp mla senator sen rep congressman congresswoman "
        "governor gov mayor speaker leader secretary sec minister chairman judge justice dr mr "
        "mrs ms prof sir dame lord shri smt ji admin elect spkr scty herr bhai bhaiya baba saheb",
    )
)
GENERATIONS = frozenset({"jr", "junior", "sr", "ii", "iii"})

INSULTS = frozenset(
    re.findall(
        r"\w+",
        "comrade commie communist marxist fascist nazi dictator fuhrer felon convicted rapist pedo "
        "woke libtard genocide demented deranged cackling lyin fucking",
    )
)
"""Words that posts put before a name, besides those that a model may read there."""

PLACES_AND_BODIES = frozenset(
    re.findall(
        r"\w+",
        "county city street st avenue road park square tower hotel airport bridge stadium library "
        "university college school hospital center centre foundation institute organization "
        "organisation org",
    )
)
"""Words that make a person's name the name of something else, as in Okafor Foundation."""

_WITHIN_A_SURNAME = re.compile(
    "|".join([r"['.-]", *(rf"(?<=\b{particle}) " for particle in PARTICLES)])
)
NICKNAMES = dict(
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

    An initial, an office, an insult and an ordinary word cannot, unless it is a common given name.
    """
    if len(word) < 2 or not word.isalpha() or word in OFFICES:
        return False
    if word in INSULTS or word in slogan_words() or word in _foreign_words_by_a_name():
        return False
    return is_common_name(word) or not is_ordinary(word)


def is_common_name(word: str) -> bool:
    """Return whether the word is a common given name, or a surname such as Adams."""
    return word in _common_names()


@cache
def _foreign_words_by_a_name() -> frozenset[str]:
    """Return the titles and slogan words of other languages, such as "madame" and "fuera"."""
    titles = {title for grammar in GRAMMARS.values() for title in grammar.titles}
    return (foreign_slogan_words(*GRAMMARS) | titles) - _common_names()


@cache
def _common_names() -> frozenset[str]:
    """Read the list of common names. The file's first line says what it has."""
    _, _, names = (
        (Path(__file__).parents[1] / "common_names.txt").read_text("utf-8").partition("\n")
    )
    return frozenset(names.split())
