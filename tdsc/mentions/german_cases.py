"""Gives a German name that is on no watchlist its plain form: Merkel for Merkels."""

import re

from tdsc.mentions.grammar import ENDS_IN_ITS_OWN_S, GERMAN_PARTY_ADJECTIVE
from tdsc.mentions.target_names import fold
from tdsc.mentions.text_language import language_of_text
from tdsc.mentions.well_known_surnames import is_well_known
from tdsc.records import Span

_INFLECTED_PARTY = re.compile(rf"((?:{GERMAN_PARTY_ADJECTIVE})e)[nr]")
_SURE_GENITIVE = re.compile(
    r"(?:(?<!nether)(?<!nieder)land|reich|ien|bayern|sachsen|hessen|europa|china|amerika|berlin"
    r"|israel|bundestag|bundesrat)s$"
)
_CONSONANT_AND_S = re.compile(r"(?:[bdfghkmptv]|[aeo]r|el|[aeiou]n)s$")
_NOUN_FOLLOWS = re.compile(r"(?: [a-zäöüß]{3,}e[nrsm]?)? [A-ZÄÖÜ][a-zäöüß]")


def plain_form(name: str, text: str, span: Span, entity_type: str) -> str:
    """Return a target's name without the ending of a German case, if its text is German.

    `name` is what `target_name` makes of the text at `span`. Most names that end in s are no
    genitives, so a person's must be a well-known name's, or have a noun after it.
    """
    if (plain := plain_party_name(name)) != name:
        is_inflected = entity_type == "organization"
    else:
        is_inflected = name.endswith("s") and _is_genitive(name, text, span, entity_type)
        plain = name[:-1]
    return plain if is_inflected and language_of_text(text) == "de" else name


def plain_party_name(name: str) -> str:
    """Return "grüne" for "grünen" and its like. Any other name in lower case stays as it is."""
    party = _INFLECTED_PARTY.fullmatch(name)
    return party[1] if party else name


def _is_genitive(name: str, text: str, span: Span, entity_type: str) -> bool:
    """Return whether a name that ends in s would be a genitive here, if the text were German."""
    surname = name.rsplit(maxsplit=1)[-1]
    if name.startswith("@") or is_well_known(surname):
        return False
    if entity_type != "person":
        return bool(_SURE_GENITIVE.search(name))
    if is_well_known(surname[:-1]):
        return True
    may_be_genitive = _CONSONANT_AND_S.search(name) and not ENDS_IN_ITS_OWN_S.search(fold(name))
    return bool(may_be_genitive and _NOUN_FOLLOWS.match(text, span[1]))
