"""CSV as people save it: any usual separator, a title above the header, empty rows."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

from tdsc.readers.formats.lines import line_fault, read_lines
from tdsc.readers.formats.rows import MAX_LINE_LENGTH, BadRow, Row, TableShape

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 30
MAX_HEADER_LENGTH = 100_000
MAX_SEPARATORS = 1_000_000

CUT_SHORT = "the last line is cut short"
NO_HEADER = (
    f"no header comes before this line, and one has at most {MAX_HEADER_LENGTH:,} characters"
)
TOO_WIDE = f"over the limit of {MAX_SEPARATORS:,} separators a line; write one record a line"
ROWS_IN_A_FIELD = "what look like rows; put every field in quotes, and double those in a text"

_INNER_RETURN = re.compile(r"\r(?!\r{0,3}(?:\n|\Z))")
_HIDDEN_RETURN = "\udc0d"  # from the csv module, which ends a row at any return

Line = tuple[int, str]


class _TooWide(Exception):
    """Stops the csv module before it makes millions of cells."""


def read_delimited(stream: BinaryIO, shape: TableShape) -> Iterator[Row | BadRow]:
    csv.field_size_limit(MAX_LINE_LENGTH)
    lines, top = read_lines(stream, shape.encoding), list[Line]()
    candidates: list[tuple[int, str, list[str]]] = []
    for number, line in islice(lines, HEADER_WITHIN_LINES):
        if len(line) > MAX_HEADER_LENGTH:
            yield BadRow(number, line_fault(line) or NO_HEADER, spoils_file=True)
            return
        top.append((number, line))
        if line.strip() and not line_fault(line):
            splits = [(number, separator, _split(line, separator)) for separator in SEPARATORS]
            if headers := [split for split in splits if shape.is_header(split[2])]:
                candidates = headers
                break
            if not any(is_wide(cells) for _, _, cells in candidates):
                has_cells = any(is_wide(cells) for _, _, cells in splits)
                candidates = splits if has_cells else candidates or splits
    else:
        if top and (fault := line_fault(top[0][1])):
            yield BadRow(1, fault)
            return
    if candidates:
        # With no header in sight, the first wide line lets the caller say what it found.
        number, separator, header = max(candidates, key=lambda split: len(split[2]))
        spaced = separator + " " in top[number - 1][1]
        rest = _with_returns_inside(chain(top[number - 1 :], lines))
        yield from _rows(rest, separator, spaced, header, shape)


def is_wide(cells: Sequence[str]) -> bool:
    return sum(map(bool, cells)) > 1


def _with_returns_inside(lines: Iterator[Line]) -> Iterator[Line]:
    """The lines after the header. If that ends in a line feed, a bare return is part of a text."""
    number, header = next(lines)
    second = list(islice(lines, 1))
    # Python on Windows writes two returns and a line feed.
    ends_in_feed = header.endswith("\n") or (second and second[0][1] == "\r\n")
    if not ends_in_feed:
        yield from chain(second, lines)
        return
    parts, length = list[str](), 0
    for _, line in chain(second if header.endswith("\n") else [], lines):
        if length <= MAX_LINE_LENGTH:
            parts.append(line)
            length += len(line)
        if not line.endswith("\r"):
            number += 1
            yield number, _INNER_RETURN.sub(_HIDDEN_RETURN, "".join(parts)) if parts[1:] else line
            parts, length = [], 0
    if parts:
        yield number + 1, _INNER_RETURN.sub(_HIDDEN_RETURN, "".join(parts))


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _rows(
    lines: Iterator[Line], separator: str, spaced: bool, header: list[str], shape: TableShape
) -> Iterator[Row | BadRow]:
    """A stray quote swallows the lines after it, so a broken row gives all but its first back."""
    given_back: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := given_back.popleft() if given_back else next(lines, None):
            taken.append(line)
            if len(line[1]) > MAX_SEPARATORS and line[1].count(separator) > MAX_SEPARATORS:
                raise _TooWide
            yield line[1]

    def is_row(line: Line) -> bool:
        cells = line[1].rstrip("\r\n").split(separator)
        return len(cells) == len(header) and shape.is_row(dict(zip(header, cells, strict=True)))

    read = partial(csv.reader, delimiter=separator, skipinitialspace=spaced, strict=True)
    reader, blanks = read(feed()), [""] * len(header)
    while True:
        try:
            cells = next(reader, None)
        except csv.Error:
            cells = None
        except _TooWide:
            yield BadRow(taken[-1][0], TOO_WIDE, spoils_file=True)
            return
        if not taken:
            return
        number, first = taken[0]
        fault = _fault(cells, header, last_line=taken[-1][1])
        if not fault and taken[1:] and is_row(taken[0]) and any(map(is_row, taken[1:])):
            # Texts hardly hold tabs, but one with commas may have been quoted on purpose.
            fault = f"a quote runs on to line {taken[-1][0]}, over {ROWS_IN_A_FIELD}"
            if separator != "\t":
                yield BadRow(number, fault, spoils_file=True)
                return
        if fault:
            given_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells, reader = _split_loosely(first, separator, header), read(feed())
        source = "".join([line for _, line in taken])
        fault = line_fault(source) or (None if cells else fault)
        if cells and _HIDDEN_RETURN in source:
            cells = [cell.replace(_HIDDEN_RETURN, "\r") for cell in cells]
        is_open = not taken[-1][1].endswith(("\n", "\r"))
        taken.clear()
        if fault:
            yield BadRow(number, fault)
        elif cells and "".join(cells).strip() and cells != header:
            yield Row(number, dict(zip(header, cells + blanks, strict=False)), is_open)


def _fault(cells: list[str] | None, header: list[str], last_line: str) -> str | None:
    if cells is None:
        return "a quote is left open or stands inside a quoted field; double it"
    if "".join(cells[len(header) :]).strip():
        return f"{len(cells)} fields under a header of {len(header)}; put the text in quotes"
    if len(cells) < len(header) and last_line.strip() and not last_line.endswith(("\n", "\r")):
        return CUT_SHORT
    return None


def _split_loosely(line: str, separator: str, header: list[str]) -> list[str] | None:
    """Typed files have a space before an opening quote, and tab-separated ones no quoting."""
    cells = line.rstrip("\r\n").split(separator)
    if separator != "\t":
        try:
            cells = next(
                csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
            )
        except csv.Error:
            return None
    return cells if len(cells) == len(header) else None
