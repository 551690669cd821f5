"""Numbered lines of UTF-8 text, in which one bad line spoils only itself."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO, TextIO

from tdsc.formats.rows import MAX_LINE_LENGTH, TOO_LONG

_UNDECODED = re.compile("[\udc80-\udcff]")
NOT_UTF8 = "not UTF-8; save the file as UTF-8"


def as_text(stream: BinaryIO) -> TextIO:
    """Bytes that are not UTF-8 are kept, for `line_fault` to find."""
    return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")


def read_lines(stream: BinaryIO) -> Iterator[tuple[int, str]]:
    """Lines keep their endings. One past the limit is cut there, for `line_fault` to refuse."""
    text = as_text(stream)
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
        yield number, line
        while len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
            line = text.readline(MAX_LINE_LENGTH + 1)


def line_fault(line: str) -> str | None:
    if len(line) > MAX_LINE_LENGTH:
        return TOO_LONG
    return NOT_UTF8 if not line.isascii() and _UNDECODED.search(line) else None
