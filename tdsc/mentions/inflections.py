"""The other forms that a listed name takes in Spanish, French, German, Italian and Portuguese."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product

from tdsc.config.watchlist import Target
from tdsc.mentions.grammar import ENDS_IN_ITS_OWN_S, GERMAN_PARTY_ADJECTIVE, GRAMMARS
from tdsc.mentions.target_names import fold
from tdsc.mentions.text_language import NOT_ENGLISH

PERSON_TYPES = frozenset({"person", "candidate", "politician", "leader"})
MOST_WORDS_INFLECTED = 5  # in one name, as each may multiply its forms

_DEFINITE_ARTICLES = re.compile("el|l[aeo]s?|der|die|das|il|i|gli|os?|a", re.IGNORECASE)
_ENDINGS_OF_PARTY_WORDS = [
    (language, re.compile(pattern, re.IGNORECASE), endings.split(","))
    for language, pattern, endings in [
        ("de", rf"({GERMAN_PARTY_ADJECTIVE})e[nr]?", "e,en,er"),
        ("de", r"(\w*demokrat|sozialist|kommunist|pirat)(?:en|in|innen)?", "en,innen"),
        ("de", r"(w(?:ä|ae?)hler|republikaner)n?", ",n"),
        ("es", r"(\w{3,}ista)s?", "s"),
        ("fr", r"(\w{3,}iste)s?", "s"),
        ("fr", r"(insoumis)(?:es?)?", ",es"),
        ("fr", r"(r[ée]publicain|vert|d[ée]mocrate|patriote)e?s", "s"),
        ("it", r"(\w{3,}ist)[aie]", "i,e"),
        ("it", r"(grillin|renzian|pentastellat|piddin)[oaie]", "i,e"),
        ("it", r"(lega)", ""),
        ("pt", r"(\w{3,}ista)s?", "s"),
    ]
]
"""Words for parties and their members: a pattern of all forms, and the endings that may follow its
group. Only plurals are made of nouns, as a singular is as often an adjective, or one member."""
_FIRST_WORD = re.compile(r"(\w+)(?: |(['’]))(.+)")
_WITHOUT_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
_ENDS_LIKE_A_GENITIVE = tuple("sxz")


def other_forms(name: str, target: Target) -> Iterator[tuple[str, frozenset[str]]]:
    """Yield each other form of one of a target's names, and the languages in which it counts."""
    if name.startswith("@"):
        return
    name = unicodedata.normalize("NFC", name)
    yield name.translate(_WITHOUT_UMLAUTS), NOT_ENGLISH
    if name.startswith("#"):
        return
    for language in GRAMMARS:
        forms = [] if target.type in PERSON_TYPES else list(_party_forms(name, language))
        if language == "de":
            forms += [name, *([] if forms else _genitives(name))]
            forms += [form.translate(_WITHOUT_UMLAUTS) for form in forms]
        # A party's word is its own sign of the language. An s at the end of a name is not.
        for form in forms:
            is_genitive = language == "de" and form.endswith("s")
            yield form, frozenset({language}) if is_genitive else NOT_ENGLISH


def _genitives(name: str) -> list[str]:
    """Return a name's German genitive. After a sibilant that is only an apostrophe, so none."""
    letters = fold(name)
    has_genitive = letters[-2:].isalpha() and not letters.endswith(_ENDS_LIKE_A_GENITIVE)
    return [f"{name}s"] if has_genitive and not ENDS_IN_ITS_OWN_S.search(f"{letters}s") else []


def _party_forms(name: str, language: str) -> Iterator[str]:
    """Yield a group's name without its article, and with each ending that its words may take."""
    bare = _without_article(name, language)
    if bare != name:
        yield bare
    words = bare.split()
    forms = [_forms_of_word(word, language) for word in words]
    if any(forms) and len(words) <= MOST_WORDS_INFLECTED:
        choices = ([word, *others] for word, others in zip(words, forms, strict=True))
        yield from map(" ".join, product(*choices))


def _without_article(name: str, language: str) -> str:
    """Return a name without its leading article, if the rest can only mean the same.

    That is so for several words, for initials and for a party's word, but not for Le Monde.
    """
    parts = _FIRST_WORD.fullmatch(name)
    if not parts:
        return name
    first, apostrophe, rest = parts.groups()
    is_article = first.lower() == "l" if apostrophe else _DEFINITE_ARTICLES.fullmatch(first)
    is_distinct = " " in rest or rest.isupper() or bool(_forms_of_word(rest, language))
    return rest if is_article and is_distinct else name


def _forms_of_word(word: str, language: str) -> list[str]:
    """Return the inflected forms of a word for a party or its members, or [] for any other word."""
    for own_language, pattern, endings in _ENDINGS_OF_PARTY_WORDS:
        if own_language == language and (found := pattern.fullmatch(word)):
            return [found[1] + (end.upper() if word.isupper() else end) for end in endings]
    return []
