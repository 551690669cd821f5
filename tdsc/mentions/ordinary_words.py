"""Tells a name from the ordinary word that it also is, such as May, Bell or WHO."""

import re
from functools import cache
from pathlib import Path

CHARACTERS_READ_BEFORE = 30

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


def is_ordinary(word: str) -> bool:
    """Return whether this is an ordinary English word or a month, in whatever case."""
    return word.lower() in _ordinary_words() or bool(re.fullmatch(_MONTH, word.lower()))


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
    in_doubt = not word.istitle() or _SENTENCE_START.search(before)
    if word.lower() in ("may", "will", "can") and in_doubt:
        return bool(_VERB_AFTER.match(text, end) or _VERB_BEFORE.search(before))
    return False


@cache
def _ordinary_words() -> frozenset[str]:
    """Read the list of ordinary words. The file's first line says where it comes from."""
    _, _, words = Path(__file__).with_name("ordinary_words.txt").read_text().partition("\n")
    return frozenset(words.split())
