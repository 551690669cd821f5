"""JSON objects: one a line, or in arrays, indented or not, as in the X archive's tweets.js."""

import json
import re
from collections.abc import Iterator
from io import BufferedReader
from itertools import chain, islice

from tdsc.readers.formats.json_document import JsonDocument
from tdsc.readers.formats.lines import as_text, first_characters, line_fault, lines_of
from tdsc.readers.formats.rows import MAX_DEPTH, MAX_LINE_LENGTH, TOO_DEEP, BadRow, Row, TableShape

_NOT_ONE_A_LINE = re.compile(r"\s*(?:window\.|\[\s*[]{]|\{\s*[\r\n]\s*[\"}]|\{.*[,[{]\s*\n[ \t])")


def read_json(stream: BufferedReader, shape: TableShape) -> Iterator[Row | BadRow]:
    is_document = _NOT_ONE_A_LINE.match(first_characters(stream, shape.encoding))
    text = as_text(stream, shape.encoding)
    lines = lines_of(text)
    top = [] if is_document else list(islice(lines, 1))
    start = top[0][1] if top else ""
    if is_document or len(start) > MAX_LINE_LENGTH:
        values = JsonDocument(text, shape, start).values()
    else:
        values = _one_a_line(chain(top, lines))
    for value in values:
        yield value if isinstance(value, BadRow) else _row(*value)


def _one_a_line(lines: Iterator[tuple[int, str]]) -> Iterator[BadRow | tuple[int, str, object]]:
    for number, line in lines:
        if fault := line_fault(line):
            yield BadRow(number, fault)
        # Files joined end to end keep their byte-order marks, and exports leave tabs unescaped.
        elif line := line.lstrip("\ufeff").strip():
            try:
                value = json.loads(line, strict=False)
            except RecursionError:
                yield BadRow(number, TOO_DEEP)
            except ValueError:
                yield BadRow(number, "not valid JSON; write one whole object a line")
            else:
                yield from ((number, line, x) for x in (value if type(value) is list else [value]))


def _row(number: int, source: str, value: object) -> Row | BadRow:
    if not isinstance(value, dict):
        return BadRow(number, "not a JSON object; write each post as one")
    if source.count("{") + source.count("[") > MAX_DEPTH and _is_too_deep(value):
        return BadRow(number, TOO_DEEP)
    return Row(number, value)


def _is_too_deep(value: object) -> bool:
    level: list = [value]
    for _ in range(MAX_DEPTH):
        inside = (
            x for parent in level for x in (parent.values() if type(parent) is dict else parent)
        )
        if not (level := [x for x in inside if isinstance(x, dict | list)]):
            return False
    return True
