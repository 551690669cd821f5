"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from typing import BinaryIO

from tdsc.formats.lines import line_fault, read_lines
from tdsc.formats.rows import BadRow, HeaderTest, Row


def read_jsonl(stream: BinaryIO, is_header: HeaderTest) -> Iterator[Row | BadRow]:
    for number, line in read_lines(stream):
        if line.strip():
            yield _parse(number, line)


def _parse(number: int, line: str) -> Row | BadRow:
    if fault := line_fault(line):
        return BadRow(number, fault)
    if line.lstrip().startswith("["):
        return BadRow(
            number, "an array, not a JSON object; write one object a line, as `jq -c '.[]'` does"
        )
    try:
        # Files joined end to end keep their byte-order marks, and exports leave tabs unescaped.
        fields = json.loads(line.lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        return BadRow(number, "not valid JSON; write one whole object a line")
    if not isinstance(fields, dict):
        return BadRow(number, "not a JSON object; write one object a line")
    return Row(number, fields)
