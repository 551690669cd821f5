"""Numbered lines of text, in which one bad line spoils only itself."""

import codecs
import io
from collections.abc import Iterator
from io import BufferedReader
from typing import BinaryIO, TextIO

from tdsc.readers.formats.rows import MAX_LINE_LENGTH, TOO_LONG

NOT_UTF8 = "not UTF-8; save the file as UTF-8"

_UNDECODED = "\udcff"
# Python's own surrogateescape cannot stand in for half a character of UTF-16.
codecs.register_error("tdsc-mark", lambda error: (_UNDECODED, error.end))


def as_text(stream: BinaryIO, encoding: str | None = None) -> TextIO:
    """UTF-8 by default. Bytes that do not decode leave a mark, for `line_fault` to find."""
    return io.TextIOWrapper(stream, encoding or "utf-8-sig", errors="tdsc-mark", newline="")


def first_characters(stream: BufferedReader, encoding: str | None) -> str:
    """They stay unread."""
    return stream.peek(4096)[:4096].decode(encoding or "utf-8", "replace").lstrip("\ufeff")


def read_lines(stream: BinaryIO, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Lines keep their endings. One past the limit is cut there, for `line_fault` to refuse."""
    yield from lines_of(as_text(stream, encoding))


def lines_of(text: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
        yield number, line.removeprefix("\ufeff") if number == 1 else line
        while len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
            line = text.readline(MAX_LINE_LENGTH + 1)


def line_fault(line: str) -> str | None:
    if len(line) > MAX_LINE_LENGTH:
        return TOO_LONG
    return NOT_UTF8 if _UNDECODED in line else None
