"""Cleaning a text for the models, and finding names in it, without losing its offsets.

A text "as given" is the string that the user passed in. Its "plain" form has the HTML entities
decoded. The patterns of links, e-mail addresses and @handles are here too.
"""

import html
import operator
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from string import ascii_lowercase

from tdsc.errors import InputError
from tdsc.records import Span

LINK = r"(?i:https?://|www\.|pic\.twitter\.com/)\S+"
EMAIL = r"(?<![\w.+-])\w[\w+-]*(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)+"

_LETTER = "A-Za-z0-9_À-ÖØ-öø-ž"
_PART = f"[{_LETTER}]+"
_NEXT_SENTENCE = "https?|www|pic|and|but|the|this|that|i|you|your|he|she|we|they|what|why|how|who"
_LAST_PART = (
    rf"\.(?:(?i:social|com|org|net|gov|app)|(?!(?:{_NEXT_SENTENCE})\b)[a-z_][a-z0-9_ß-öø-ž]*)"
    rf"(?![{_LETTER}])"
)
_DOTTED = rf"(?:[.-]{_PART}){{0,8}}{_LAST_PART}"
HANDLE = (
    rf"(?<![\w@])@{_PART}"
    rf"(?:(?:[.-]{_PART}){{0,8}}@{_PART}{_DOTTED}|{_DOTTED}|-(?=[a-z]+\d)[a-z0-9]+\b)?"
)
"""Matches @name, @name@server.example, @name.bsky.social, @first.last and YouTube's @name-x7k.

A handle ends at a dot that is followed by a capital or by a word such as "the". There a new
sentence starts, whose space was left out.
"""

_HTML_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_SMALL_CAPITALS = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡˣʏᴢ"
_STYLED = re.compile(
    f"[\U0001d400-\U0001d7ff\u2102-\u2134\uff01-\uff5e\u24b6-\u24e9{_SMALL_CAPITALS}]"
)
"""Bold, italic and script letters, full-width and circled ones, and small capitals."""

_SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """Replace each lone surrogate with U+FFFD, which keeps the text's length.

    A lone surrogate is half of an emoji that was cut in two, and cannot be written as UTF-8.
    """
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


class PlainText:
    """A text with its HTML entities decoded once, which can map offsets back to the original.

    `text` is the decoded text. It has no lone surrogates.
    """

    def __init__(self, given: str) -> None:
        # From `_ends[i]` on in the decoded text, the given text is `_shifts[i]` characters ahead.
        self._ends = [0]
        self._shifts = [0]
        self.text = without_surrogates(given)
        if "&" in given:
            self.text = _HTML_ENTITY.sub(self._decode, self.text)

    def _decode(self, entity: re.Match[str]) -> str:
        """Return the character that an entity stands for, and record how it shifts the offsets."""
        decoded = html.unescape(entity[0])
        if len(decoded) != 1:
            return entity[0]
        self._shifts.append(self._shifts[-1] + len(entity[0]) - 1)
        self._ends.append(entity.end() - self._shifts[-1])
        return decoded

    def given_offset(self, offset: int) -> int:
        """Convert an offset in the decoded text to the offset in the text as it was given."""
        if len(self._ends) == 1:  # as most texts have no entity
            return offset
        return offset + self._shifts[bisect_right(self._ends, offset) - 1]


def find_name(text: str, name: str) -> list[Span]:
    """Return the span of every occurrence of a name as whole words, outside links.

    Case, styled letters, spacing and the kind of apostrophe do not matter.
    """
    words = [re.escape(word) for word in unstyled(PlainText(name).text).split()]
    if not words:
        raise InputError("A target's name is empty. Give the name as it stands in the text.")
    name_pattern = re.sub("['’]", "['’]", r"\s+".join(words))
    # Links are matched too, so that the search passes over any name inside them.
    name_or_link = rf"(?<!\w)({name_pattern})(?!\w)|{LINK}"
    plain = PlainText(text)
    return [
        (plain.given_offset(match.start()), plain.given_offset(match.end()))
        for match in re.finditer(name_or_link, unstyled(plain.text), re.IGNORECASE)
        if match[1]
    ]


def unstyled(text: str) -> str:
    """Replace styled letters, digits and signs, such as bold ones, with plain ones.

    One character replaces one, so all offsets stay valid.
    """
    if text.isascii():
        return text
    return _STYLED.sub(lambda match: _unstyled_character(match[0]), text)


@cache
def _unstyled_character(styled: str) -> str:
    """Return the plain form of a character, or itself if that form is not a single character."""
    if styled in _SMALL_CAPITALS:
        return ascii_lowercase[_SMALL_CAPITALS.index(styled)]
    plain = unicodedata.normalize("NFKC", styled)
    return plain if len(plain) == 1 else styled


def checked_span(text: str, offsets: Sequence[int]) -> Span:
    """Check a (start, end) pair of offsets into the text, and return it as a tuple of integers.

    Raise InputError unless they lie inside the text and enclose more than white space.
    """
    try:
        start, end = map(operator.index, offsets)
    except (TypeError, ValueError):
        raise InputError(f"{offsets!r} is not a pair of offsets (start, end)") from None
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise InputError(
            f"the offsets ({start}, {end}) mark no word in a text of {len(text)} characters"
        )
    return start, end
