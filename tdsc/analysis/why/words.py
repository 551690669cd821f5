"""Splits a post into words, from which phrases are made."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from tdsc.readers.platforms.registry import REPOST_MARK
from tdsc.text import EMAIL, HANDLE, LINK, PlainText, unstyled

BREAK = "."
"""Stands for a line break, a link or a handle, which no phrase may cross."""
MENTION = "\ufffc"
"""Stands for a mention of the target. It is Unicode's sign for an object that was replaced."""
LETTERS_OF_A_STEM = 7
LONGEST_HASHTAG = 60
CHARACTERS_READ = 5_000
"""Of a longer text, only the start is searched for phrases."""

_REPOST_MARK = re.compile(REPOST_MARK)
_LINK_WITHOUT_SCHEME = r"(?<![\w.-])[\w.-]+\.(?i:(?:com|org|net|gov)\b|[a-z]{2}/)\S*"
_REDDIT_USER = r"(?<![\w/])/?u/[\w-]+"
_ADDRESS = re.compile(f"{LINK}|{EMAIL}|{HANDLE}|{_LINK_WITHOUT_SCHEME}|{_REDDIT_USER}")
_START_OF_A_HASHTAG = re.compile(r"#\w*\Z")
_END_OF_A_WORD = re.compile(r"[A-Za-z0-9_À-ž]+")
_CUT_WORD = re.compile(r"\b\w+…\s*\Z")
_CLITIC = r"'(?i:s|re|ve|ll|d|m)\b"
_ELISION = r"(?i:[cdjlmnst]|un|quest|\w*qu|(?:d[ae]|ne|su|a|que)ll)'(?=(?i:[aeiouyhàâéèêîôœ#]))"
_WORD = re.compile(
    rf"{_ELISION}|{_CLITIC}|(?:[A-Z]\.){{2,}}|[$€£]?\d+(?:[.,:]\d+)+%?"
    rf"|[#$€£]?\w+(?:(?:[-&]|(?!{_CLITIC})')\w+)*%?|&|[^\w ]"
)


def words_of(text: str, mentions: Sequence[Sequence[int]]) -> list[str]:
    """Return a text's words as they are written, without those at the offsets `mentions`.

    Links, addresses and handles are left out too. Each gap, and each punctuation mark, is an item
    of its own for which `is_word` is false. An elided article and a possessive 's are words.
    """
    repost_mark = _REPOST_MARK.match(text)
    position = repost_mark.end() if repost_mark else 0
    pieces = []
    for start, end in sorted(map(tuple, mentions)):
        # The rest of a hashtag such as #BidenHarris2020 is no word of its own.
        start_of_word = _START_OF_A_HASHTAG.search(text, max(start - LONGEST_HASHTAG, 0), start)
        pieces.append(text[position : start_of_word.start() if start_of_word else start])
        end_of_word = _END_OF_A_WORD.match(text, end)
        position = max(position, end_of_word.end() if end_of_word else end)
    pieces.append(text[position:])
    plain = unstyled(PlainText(f" {MENTION} ".join(pieces)[:CHARACTERS_READ]).text).replace(
        "’", "'"
    )
    if "…" in plain:
        plain = _CUT_WORD.sub("", plain)
    chunks = plain.replace("\n", f" {BREAK} ").split()
    return list(chain.from_iterable(map(_words_in_chunk, chunks)))


@lru_cache(maxsize=200_000)
def _words_in_chunk(chunk: str) -> list[str]:
    """Split a run of characters without a space. Most runs come again and again."""
    return _WORD.findall(_ADDRESS.sub(f" {BREAK} ", chunk))


@lru_cache(maxsize=200_000)
def is_word(item: str) -> bool:
    """Return whether an item of `words_of` is a word or a number, and no gap or mark."""
    return item == "&" or any(map(str.isalnum, item))


def stem_of(word: str) -> str:
    """Return the start of a word in lower case, which "#recovery" and "recovering" share."""
    return word.strip("#0123456789")[:LETTERS_OF_A_STEM]


def joined(words: Iterable[str]) -> str:
    """Put words together as they were written, with no space at an apostrophe."""
    return re.sub(r" (?=')|(?<=') ", "", " ".join(words))
