"""The choice of a row's text among its columns, and the checks that it can be scored."""

import re
from typing import Any

from tdsc.readers.columns import ReadOptions
from tdsc.readers.formats.column_lookup import Cell, filled_cells
from tdsc.readers.platforms.reddit import GONE
from tdsc.readers.platforms.registry import REPOST_MARK
from tdsc.readers.skipped import Skipped, competing_columns, no_such_column
from tdsc.readers.text_repair import (
    NESTED_AS_TEXT,
    PYTHON_BYTES,
    is_nested_as_text,
    is_python_bytes,
)
from tdsc.records import MAX_MENTIONS, MAX_TEXT_LENGTH
from tdsc.text import LINK, without_surrogates

MIN_SHARE_OF_WORDS_IN_A_COPY = 0.7
"""A text counts as a cleaned copy of a longer one that has this share of its words."""

_TEXT_OF_ORIGINAL = ("retweet_text", "retweeted_text", "retweet_full_text", "sourcetweet_text")
_LINK = re.compile(LINK)
_REPOST_MARK = re.compile(REPOST_MARK)
_WORD = re.compile(r"[^\W\d_]+")
_CHARACTERS_COMPARED = 5_000


def text_of(fields: dict[str, Any], options: ReadOptions) -> str | Skipped:
    """Return the row's text as it is written, or why it cannot be scored."""
    cell = choose_text(fields, options)
    if isinstance(cell, Skipped):
        return cell
    if cell is None:
        has_column = options.has("text", fields)
        return Skipped("empty_text") if has_column else no_such_column("text", fields, options)
    if not isinstance(cell.value, (str, int, float)):
        kind = type(cell.value).__name__
        return Skipped("no_text", f"the text is a {kind}; check --text-column")
    text = str(cell.value)
    if len(text) > MAX_TEXT_LENGTH:
        return Skipped("too_long", f"the text is over {MAX_TEXT_LENGTH:,} characters; split it")
    if text.count("@") > MAX_MENTIONS:
        return Skipped("too_long", f"the text has over {MAX_MENTIONS:,} handles; split it")
    if GONE.fullmatch(text.strip()):
        return Skipped("removed")
    if is_python_bytes(text):
        return Skipped("unreadable", PYTHON_BYTES)
    if options.is_table and is_nested_as_text(text):
        return Skipped("unreadable", f"the text {NESTED_AS_TEXT}")
    return without_surrogates(text)


def choose_text(fields: dict[str, Any], options: ReadOptions) -> Cell | Skipped | None:
    """Return the cell with the row's whole text, or None if it has no text.

    A text beats one that is only its start. Between plain names such as `text` and `content`, it
    also beats a cleaned copy of itself and a value with no words. Two different texts under such
    names compete, and the row is skipped.
    """
    candidates = options.candidates("text", fields)
    if not candidates.cells:
        return None
    texts = [cell for cell in candidates.cells if isinstance(cell.value, str)]
    best, *others = texts or candidates.cells[:1]
    for other in others:
        if other.value == best.value:
            continue
        if _is_only_start_of(best.value, other.value):
            best = other
        elif candidates.may_compete(best) and _is_prose(other.value):
            if not _words(best.value):
                best = other
            elif _is_one_a_copy(best.value, other.value):
                best = max(best, other, key=lambda cell: len(cell.value))
            else:
                return competing_columns("text", best, other)
    return best if "text" in options.columns else _whole_original(best, fields)


def _whole_original(cell: Cell, fields: dict[str, Any]) -> Cell:
    """Return the cell with the original's text if `cell` is a retweet's start of it, or `cell`."""
    mark = _REPOST_MARK.match(cell.value) if isinstance(cell.value, str) else None
    if mark:
        for original in filled_cells(fields, _TEXT_OF_ORIGINAL):
            if _starts_with(str(original.value), cell.value[mark.end() :]):
                return original
    return cell


def _words(text: str) -> list[str]:
    """Return a text's words in lower case, without its links and numbers."""
    return _WORD.findall(_LINK.sub(" ", text[:_CHARACTERS_COMPARED]).casefold())


def _is_prose(text: str) -> bool:
    """Return whether a value has several words, unlike a label such as "photo" or an object."""
    return len(text.split(maxsplit=1)) > 1 and len(_words(text)) > 1 and not is_nested_as_text(text)


def _starts_with(text: str, start: str) -> bool:
    """Return whether a text starts with the words of another, whose last word may be cut short."""
    letters = " ".join(_words(start))
    return bool(letters) and " ".join(_words(text)).startswith(letters)


def _is_only_start_of(start: str, text: str) -> bool:
    """Return whether `start` is `text` cut short, perhaps with … or a link in place of the rest."""
    may_start_alike = start[:1].casefold() == text[:1].casefold()  # spares most rows the rest
    return may_start_alike and _starts_with(text, start) and _words(text) != _words(start)


def _is_one_a_copy(one: str, other: str) -> bool:
    """Return whether most words of the shorter text are in the longer, as after cleaning it."""
    shorter, longer = sorted([one, other], key=len)
    words = _words(shorter)
    letters_of_longer = "".join(_words(longer))  # cleaning may join words, or cut them to stems
    found = sum(word in letters_of_longer for word in words)
    return found >= MIN_SHARE_OF_WORDS_IN_A_COPY * len(words)
