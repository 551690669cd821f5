"""Tells a name from the ordinary word that it also is, such as May, WHO or Podemos."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from tdsc.mentions.grammar import GERMAN_PARTY_ADJECTIVE, GRAMMARS
from tdsc.mentions.target_names import fold
from tdsc.mentions.text_language import ANY_LANGUAGE, ENGLISH
from tdsc.records import Span

CHARACTERS_READ_BEFORE = 30
CHARACTERS_READ_AFTER = 30

_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_SUBJECT = "i|you|he|she|it|we|they|there"
_DATE_BEFORE = re.compile(
    rf"(?:(?<![\w.,:%]){_DAY}(?: of)?|\b(?:in|since|until|till|during|last|next|this|early|late|mid"
    rf"|(?:end|start|beginning|middle|month|first|week) of|(?:{_MONTH}),?(?: and| or| to)?))[ -]$",
    re.IGNORECASE,
)
_DATE_AFTER = re.compile(
    rf",? (?:of )?(?:19|20)\d\d\b| (?:the )?{_DAY}\b(?![%/]|[.,]\d| (?:points|votes|times)\b)"
    rf"| day\b|(?:,| and| or| to) (?:{_MONTH})\b",
    re.IGNORECASE,
)
_VERB_BEFORE = re.compile(rf"\b(?:{_SUBJECT}) $", re.IGNORECASE)
_VERB_AFTER = re.compile(
    rf" (?:{_SUBJECT}|be|the|god|his|her|their|your|our|my|this|all|anyone|someone|not|as well)\b",
    re.IGNORECASE,
)
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n…]|@\w+)[\W_]*$")
_POSSESSIVE = re.compile("['’][sS]")
_GERMAN_ADJECTIVE = re.compile(rf"(?i:(?:\w+ )?(?:{GERMAN_PARTY_ADJECTIVE})e[nr]?)")
_GERMAN_NOUN_AFTER = re.compile(" [A-ZÄÖÜ][a-zäöüß]")


def is_ordinary(word: str, language: str = ENGLISH) -> bool:
    """Return whether this is an ordinary word of a language, in whatever case.

    An unclear language is taken for English, whose months count too.
    """
    if language in GRAMMARS:
        letters = fold(word)
        return letters in _ordinary_words(language) or letters in GRAMMARS[language].little_words
    return word.lower() in _ordinary_words(ENGLISH) or bool(re.fullmatch(_MONTH, word.lower()))


def languages_where_ordinary(words: list[str]) -> frozenset[str]:
    """Return the languages in which a name of these words may be written with no name in mind.

    Outside English, that includes one ordinary word after a little one, as in "en marche".
    """
    languages = {language for language in ANY_LANGUAGE if is_ordinary("".join(words), language)}
    if len(words) == 2:
        languages.update(
            language
            for language, grammar in GRAMMARS.items()
            if words[0] in grammar.little_words and is_ordinary(words[1], language)
        )
    return frozenset(languages)


def is_used_as_name(
    text: str, span: Span, listed: str, entities: Collection[Span], language: str
) -> bool:
    """Return whether a listed name that is also an ordinary word, such as May, is a name here.

    It must have its capitals or be one of the recogniser's `entities`, and the words around it must
    not make it a date, a verb or an adjective.
    """
    start, end = span
    found = text[start:end]
    if language not in GRAMMARS:
        if not found.isalpha():  # a hashtag, or "u.s."
            return True
        looks_like_name = has_capitals_of(found, listed) or span in entities
        return looks_like_name and not is_date_or_verb(text, start, end)
    if found.startswith("#") or "." in found:
        return True
    last_word = found.rsplit(maxsplit=1)[-1]
    has_capitals = has_capitals_of(found, listed) or has_capitals_of(last_word, listed)
    # A word such as "Die" or "Pour" opens too many sentences for its capital to show anything.
    if found.istitle() and fold(found) in GRAMMARS[language].little_words:
        has_capitals = not starts_a_sentence(text, start)
    is_recognised = span in entities or (end - len(last_word), end) in entities
    return (has_capitals or is_recognised) and not _is_verb_or_adjective(text, start, end, language)


def has_capitals_of(found: str, listed: str) -> bool:
    """Return whether a name in a text starts with a capital, or is all capitals if listed so."""
    return found.isupper() if listed.isupper() else found[0].isupper()


def starts_a_sentence(text: str, start: int) -> bool:
    """Return whether the word at this offset is the first of a sentence."""
    return bool(_SENTENCE_START.search(text[max(start - CHARACTERS_READ_BEFORE, 0) : start]))


def _is_verb_or_adjective(text: str, start: int, end: int, language: str) -> bool:
    """Return whether the words around a name, in a language other than English, show it to be none.

    That is so in "No podemos", "Chega de mentiras" and "Grüne Energie ist teuer".
    """
    found = text[start:end]
    last_word = found.rsplit(maxsplit=1)[-1]
    if last_word.istitle() and not (last_word == found and starts_a_sentence(text, start)):
        return False
    if language == "de" and _GERMAN_ADJECTIVE.fullmatch(found):
        return not found.isupper() and bool(_GERMAN_NOUN_AFTER.match(text, end))
    return has_ordinary_use(text[:start], found, text[end:], language)


def has_ordinary_use(before: str, word: str, after: str, language: str) -> bool:
    """Return whether a word between these two texts fits its language's `ordinary_use`."""
    marked = f"{before[-CHARACTERS_READ_BEFORE:]}<{word}>{after[:CHARACTERS_READ_AFTER]}"
    return bool(GRAMMARS[language].ordinary_use.search(fold(marked)))


def is_date_or_verb(text: str, start: int, end: int) -> bool:
    """Return whether the word at these offsets is a month in a date, or the verb may, will or can.

    The words around it decide. A word with a possessive 's is neither.
    """
    word = text[start:end]
    before = text[max(start - CHARACTERS_READ_BEFORE, 0) : start]
    if _POSSESSIVE.match(text, end):
        return False
    if re.fullmatch(_MONTH, word.lower()) and (
        _DATE_BEFORE.search(before) or _DATE_AFTER.match(text, end)
    ):
        return True
    # In the middle of a sentence, only a name starts with a capital and goes on in lower case.
    in_doubt = not word.istitle() or starts_a_sentence(text, start)
    if word.lower() in ("may", "will", "can") and in_doubt:
        return bool(_VERB_AFTER.match(text, end) or _VERB_BEFORE.search(before))
    return False


@cache
def _ordinary_words(language: str) -> frozenset[str]:
    """Read a language's ordinary words. The file's first line says where they come from."""
    file = Path(__file__).with_name(f"ordinary_words_{language}.txt")
    _, _, words = file.read_text(encoding="utf-8").partition("\n")
    return frozenset(words.split())
