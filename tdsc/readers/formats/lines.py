"""The reader of numbered lines of text, in which one bad line spoils only itself."""

import codecs
import io
import json
from collections.abc import Iterator
from functools import partial
from io import BufferedReader
from itertools import dropwhile
from typing import BinaryIO, TextIO

from tdsc.readers.formats.rows import MAX_LINE_LENGTH, TOO_LONG

NOT_UTF8 = "not UTF-8; save the file as UTF-8"

_BYTES_PEEKED = 4096
_ENCODINGS_WITH_A_MARK = ("utf-8-sig", "utf-16", "utf-32")
_UNDECODED_MARK = "\udcff"
# Python's own surrogateescape cannot stand in for half a character of UTF-16.
codecs.register_error("tdsc-mark", lambda error: (_UNDECODED_MARK, error.end))


def encoding_of(stream: BufferedReader, given: str | None) -> str | None:
    """Return the encoding that the stream's byte order mark names, or else the `given` one."""
    detected = json.detect_encoding(stream.peek(4)[:4])
    return detected if detected in _ENCODINGS_WITH_A_MARK else given


def as_text_stream(stream: BinaryIO, encoding: str | None = None) -> TextIO:
    """Return a stream that decodes the bytes, as UTF-8 by default.

    Bytes that do not decode become a special character, by which `line_fault` rejects their line.
    """
    return io.TextIOWrapper(stream, encoding or "utf-8-sig", errors="tdsc-mark", newline="")


def first_characters(stream: BufferedReader, encoding: str | None) -> str:
    """Return the text at the start of the stream, without consuming it."""
    first_bytes = stream.peek(_BYTES_PEEKED)[:_BYTES_PEEKED]
    return first_bytes.decode(encoding or "utf-8", "replace").lstrip("\ufeff")


def read_lines(stream: BinaryIO, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Decode the stream, and yield each line's number, from 1, and the line with its ending."""
    return numbered_lines(as_text_stream(stream, encoding))


def numbered_lines(text: TextIO) -> Iterator[tuple[int, str]]:
    """Yield each line's number, from 1, and the line with its ending.

    A line that is too long is cut just past the limit, for `line_fault` to refuse.
    """
    next_line = partial(text.readline, MAX_LINE_LENGTH + 1)
    for number, line in enumerate(iter(next_line, ""), 1):
        yield number, line.removeprefix("\ufeff") if number == 1 else line
        while len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
            line = next_line()


def from_line_on(start: int | None, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Return the numbered lines from the one with the number `start` on, or all if that is None."""
    return dropwhile(lambda line: line[0] < start, lines) if start else lines


def line_fault(line: str) -> str | None:
    """Return the message for a line that is too long or did not decode, or None for a sound one."""
    if len(line) > MAX_LINE_LENGTH:
        return TOO_LONG
    return NOT_UTF8 if _UNDECODED_MARK in line else None
