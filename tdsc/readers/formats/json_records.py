"""The reader of JSON objects: one a line, or in arrays, indented or not, as in tweets.js."""

import json
import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain, islice

from tdsc.readers.formats.json_document import DecodedJson, JsonDocument
from tdsc.readers.formats.lines import (
    as_text_stream,
    first_characters,
    from_line_on,
    line_fault,
    numbered_lines,
)
from tdsc.readers.formats.rows import MAX_DEPTH, MAX_LINE_LENGTH, TOO_DEEP, BadRow, FormatHints, Row

_NOT_ONE_A_LINE = re.compile(r"\s*(?:window\.|\[\s*[]{]|\{\s*[\r\n]\s*[\"}]|\{.*[,[{]\s*\n[ \t])")
"""Matches the start of a script, an array of objects or an indented object."""


def read_json(stream: BufferedReader, hints: FormatHints) -> Iterator[Row | BadRow]:
    """Yield a row for each JSON object. The file's start shows whether there is one a line."""
    is_document = _NOT_ONE_A_LINE.match(first_characters(stream, hints.encoding))
    text = as_text_stream(stream, hints.encoding)
    lines = numbered_lines(text)
    lines_read = [] if is_document else list(islice(lines, 1))
    text_read = lines_read[0][1] if lines_read else ""
    if is_document or len(text_read) > MAX_LINE_LENGTH:
        values = JsonDocument(text, hints, text_read).values()
        can_start = False
    else:
        values = _decode_lines(from_line_on(hints.start_line, chain(lines_read, lines)))
        can_start = hints.start_line is not None
    for value in values:
        yield value if isinstance(value, BadRow) else _as_row(*value, can_start)


def _decode_lines(lines: Iterator[tuple[int, str]]) -> Iterator[DecodedJson | BadRow]:
    """Yield the JSON value on each numbered line, or each item if the line is an array."""
    for number, line in lines:
        fault = line_fault(line)
        if fault:
            yield BadRow(number, fault)
            continue
        source = line.lstrip("\ufeff").strip()  # files joined end to end keep byte order marks
        if not source:
            continue
        try:
            value = json.loads(source, strict=False)  # exports leave tabs unescaped
        except RecursionError:
            yield BadRow(number, TOO_DEEP)
        except ValueError:
            yield BadRow(number, "not valid JSON; write one whole object a line")
        else:
            for item in value if type(value) is list else [value]:
                yield DecodedJson(number, source, item)


def _as_row(line: int, source: str, value: object, can_start: bool) -> Row | BadRow:
    """Return a JSON value as a row, or a bad row if it is not an object or is nested too deeply."""
    if not isinstance(value, dict):
        return BadRow(line, "not a JSON object; write each post as one")
    brackets = source.count("{") + source.count("[")  # quick to count, and no less than the depth
    if brackets > MAX_DEPTH and _is_too_deep(value):
        return BadRow(line, TOO_DEEP)
    return Row(line, value, can_start=can_start)


def _is_too_deep(value: object) -> bool:
    """Return whether lists and objects are nested in the value to more than `MAX_DEPTH` levels."""
    level: list = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True
