"""Numbered lines of UTF-8 text, in which one bad line spoils only itself."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

from tdsc.formats.rows import MAX_LINE_LENGTH

_UNDECODED = re.compile("[\udc80-\udcff]")
NOT_UTF8 = "not UTF-8; save the file as UTF-8"


def read_lines(stream: BinaryIO) -> Iterator[tuple[int, str]]:
    """Lines keep their endings. One past the limit is cut there, for `line_fault` to refuse."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
        yield number, line
        while len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
            line = text.readline(MAX_LINE_LENGTH + 1)


def line_fault(line: str) -> str | None:
    if len(line) > MAX_LINE_LENGTH:
        return f"longer than the limit of {MAX_LINE_LENGTH:,} characters a line"
    return NOT_UTF8 if _UNDECODED.search(line) else None
