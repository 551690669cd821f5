"""Spans in a text as it was given, and the plain text that models read in its place."""

import html
import operator
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence

from tdsc.errors import InputError
from tdsc.records import Span

LINK = r"(?i:https?://|www\.|pic\.twitter\.com/)\S+"
EMAIL = r"(?<![\w.+-])\w[\w+-]*(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)+"

_HTML_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_STYLED_LETTER = re.compile("[\\U0001d400-\\U0001d7ff\\uff21-\\uff3a\\uff41-\\uff5a]")
"""Mathematical and full-width letters, each of which has one plain letter."""

_SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """Half an emoji cannot be written as UTF-8. Its stand-in has the same length."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


class PlainText:
    """A text with its HTML entities decoded once, and the way back to the offsets as given."""

    def __init__(self, given: str) -> None:
        self._ends = [0]
        self._shifts = [0]
        self.text = without_surrogates(given)
        if "&" in given:
            self.text = _HTML_ENTITY.sub(self._decode, self.text)

    def _decode(self, entity: re.Match[str]) -> str:
        decoded = html.unescape(entity[0])
        if len(decoded) != 1:
            return entity[0]
        self._shifts.append(self._shifts[-1] + len(entity[0]) - 1)
        self._ends.append(entity.end() - self._shifts[-1])
        return decoded

    def given_offset(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._ends, offset) - 1]


def find_name(text: str, name: str) -> list[Span]:
    """Every occurrence of a name as whole words, in any case, style and spacing, outside links."""
    words = [re.escape(word) for word in unstyled(PlainText(name).text).split()]
    if not words:
        raise InputError("A target's name is empty. Give the name as it stands in the text.")
    pattern = re.sub("['’]", "['’]", r"\s+".join(words))
    plain = PlainText(text)
    return [
        (plain.given_offset(match.start()), plain.given_offset(match.end()))
        for match in re.finditer(
            rf"(?<!\w)({pattern})(?!\w)|{LINK}", unstyled(plain.text), re.IGNORECASE
        )
        if match[1]
    ]


def unstyled(text: str) -> str:
    if text.isascii():
        return text
    return _STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)


def checked_span(text: str, offsets: Sequence[int]) -> Span:
    try:
        start, end = map(operator.index, offsets)
    except (TypeError, ValueError):
        raise InputError(f"{offsets!r} is not a pair of offsets (start, end)") from None
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise InputError(
            f"the offsets ({start}, {end}) mark no word in a text of {len(text)} characters"
        )
    return start, end
