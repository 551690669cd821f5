"""Server-sent events, as curl saves a stream. Each gives a row of `event` and `payload`."""

import re
from collections.abc import Iterator
from io import BufferedReader

from tdsc.readers.formats.lines import line_fault, read_lines
from tdsc.readers.formats.rows import BadRow, Row, TableShape

OPENING = re.compile(r"\s*(?::[^\r\n]*\s+)*+event: ?[\w.]+ *[\r\n]")


def read_events(stream: BufferedReader, shape: TableShape) -> Iterator[Row | BadRow]:
    event = ""
    for number, line in read_lines(stream, shape.encoding):
        name, _, value = line.strip().partition(":")
        if fault := line_fault(line):
            yield BadRow(number, fault)
        elif name == "event":
            event = value.strip()
        elif name == "data" and line.endswith(("\n", "\r")):
            yield Row(number, {"event": event, "payload": value.strip()})
        elif name:  # a line that starts with a colon is a heartbeat
            yield BadRow(number, "not a whole line of an event stream")
