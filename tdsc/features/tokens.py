"""Splits a post into lower-case words with their offsets.

Bundles are trained on these exact rules: a change to them needs a new bundle format version.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from tdsc.text import LINK, PlainText

UNKNOWN, NAME, PLACE, HANDLE_WORD = "<unknown>", "<name>", "<place>", "<handle>"
LONGEST_WORD = 30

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
_WRITTEN = {"<link>": "http", NAME: NAME, PLACE: PLACE}
_STRETCHED = re.compile(r"(\w)\1{2,}")
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-"})


class Tokens(NamedTuple):
    words: list[str]
    starts: list[int]
    ends: list[int]


def tokenise(text: str) -> Tokens:
    """Links, handles and numbers become placeholders, and #TwoWords becomes its words."""
    plain = PlainText(text)
    matches: list[re.Match[str]] = []
    for match in _TOKEN.finditer(plain.text.translate(_TYPOGRAPHY)):
        if match.lastgroup == "hashtag":
            matches += HASHTAG_WORD.finditer(match.string, *match.span())
        else:
            matches.append(match)
    return Tokens(
        [f"<{m.lastgroup}>" if m.lastgroup else _spell(m[0].lower()) for m in matches],
        [plain.given_offset(match.start()) for match in matches],
        [plain.given_offset(match.end()) for match in matches],
    )


def spell_out(text: str, tokens: Tokens) -> list[str]:
    """Each token as it is written, and a space after it where the text has a gap.

    Parsers and encoders read these. A link is one plain word, and a very long word is cut.
    """
    spellings = []
    for word, start, end, next_start in zip(*tokens, [*tokens.starts[1:], 0], strict=False):
        written = _WRITTEN.get(word) or PlainText(text[start:end]).text
        spellings.append(written.translate(_TYPOGRAPHY)[:LONGEST_WORD] + " " * (next_start > end))
    return spellings or ["_"]


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, punctuation, links, handles or numbers."""
    words = tokenise(text).words
    return "".join(word for word in words if word.isalpha() and word != "rt") or "".join(words)


@lru_cache(maxsize=50_000)
def _spell(word: str) -> str:
    return "..." if word.startswith("...") else _STRETCHED.sub(r"\1\1", word)
