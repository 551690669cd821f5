"""Splits a post into lower-case words with their offsets.

Bundles are trained on these exact rules: a change to them needs a new bundle format version.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from tdsc.text import LINK, PlainText

# The placeholders that a model reads in place of a word.
UNKNOWN = "<unknown>"
NAME = "<name>"
PLACE = "<place>"
HANDLE_WORD = "<handle>"

LONGEST_WORD = 30  # in characters

_HANDLE = r"(?<![\w@])@[A-Za-z0-9_]+(?:[\w.-]*\.(?:social|com|org|net|gov|app)\b)?"
"""Fixed here, so that a new platform's handles do not change what a trained model reads."""

_TOKEN = re.compile(
    rf"""
    (?P<link>{LINK})
    | (?P<handle>{_HANDLE})
    | (?P<hashtag>\#\w+)
    | (?P<number>\d+(?:[.,:]\d+)*)
    | (?i:[^\W\d_]+?(?=n't\b) | n't\b | '(?:s|m|d|ll|re|ve)\b)
    | [^\W\d_]+
    | [:;]-?[()DP](?!\w)
    | \.{{3,}}
    | [^\s\u200d\ufe0f]
    """,
    re.VERBOSE,
)
HASHTAG_WORD = re.compile(r"(?P<number>\d+)|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|#")
"""One word of a hashtag, or its sign. A capital starts a new word."""

_SPELLINGS_OF_PLACEHOLDERS = {"<link>": "http", NAME: NAME, PLACE: PLACE}
_STRETCHED_LETTER = re.compile(r"(\w)\1{2,}")
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-"})


class Tokens(NamedTuple):
    """The words of one text, and the offsets at which each starts and ends in it."""

    words: list[str]
    starts: list[int]
    ends: list[int]


def tokenise(text: str) -> Tokens:
    """Split a text into lower-case words, signs and placeholders, with their offsets.

    Links, handles and numbers become placeholders, and #TwoWords becomes its sign and its words.
    """
    plain = PlainText(text)
    matches: list[re.Match[str]] = []
    for match in _TOKEN.finditer(plain.text.translate(_TYPOGRAPHY)):
        if match.lastgroup == "hashtag":
            matches += HASHTAG_WORD.finditer(match.string, *match.span())
        else:
            matches.append(match)
    words = [
        f"<{match.lastgroup}>" if match.lastgroup else _shorten_repeats(match[0].lower())
        for match in matches
    ]
    starts = [plain.given_offset(match.start()) for match in matches]
    ends = [plain.given_offset(match.end()) for match in matches]
    return Tokens(words, starts, ends)


def spell_out(text: str, tokens: Tokens) -> list[str]:
    """Return each token as it is written, with a space after it where the text has a gap.

    Parsers and encoders read these. A link is one plain word, a very long word is cut, and a text
    with no token is one underscore.
    """
    spellings = []
    next_starts = [*tokens.starts[1:], 0]
    for word, start, end, next_start in zip(*tokens, next_starts, strict=False):
        written = _SPELLINGS_OF_PLACEHOLDERS.get(word) or PlainText(text[start:end]).text
        space = " " if next_start > end else ""
        spellings.append(written.translate(_TYPOGRAPHY)[:LONGEST_WORD] + space)
    return spellings or ["_"]


def text_key(text: str) -> str:
    """Return a key by which to find repeats of a text.

    It is equal for texts that differ only in case, punctuation, links, handles, numbers or "RT".
    """
    words = tokenise(text).words
    letters = "".join(word for word in words if word.isalpha() and word != "rt")
    return letters or "".join(words)


@lru_cache(maxsize=50_000)
def _shorten_repeats(word: str) -> str:
    """Cut a stretched letter to two, so that "sooooo" is "soo", and a row of dots to three."""
    return "..." if word.startswith("...") else _STRETCHED_LETTER.sub(r"\1\1", word)
