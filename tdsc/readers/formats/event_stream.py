"""The reader of server-sent events, as curl saves a stream."""

import re
from collections.abc import Iterator
from io import BufferedReader

from tdsc.readers.formats.lines import line_fault, read_lines
from tdsc.readers.formats.rows import BadRow, FormatHints, Row

START_OF_EVENT_STREAM = re.compile(r"\s*(?::[^\r\n]*\s+)*+event: ?[\w.]+ *[\r\n]")


def read_events(stream: BufferedReader, hints: FormatHints) -> Iterator[Row | BadRow]:
    """Yield a row for each event, with its name under `event` and its data under `payload`."""
    event = ""
    for number, line in read_lines(stream, hints.encoding):
        name, _, value = line.strip().partition(":")
        fault = line_fault(line)
        if fault:
            yield BadRow(number, fault)
        elif name == "event":
            event = value.strip()
        elif name == "data" and line.endswith(("\n", "\r")):
            yield Row(number, {"event": event, "payload": value.strip()})
        elif name:  # a line that starts with a colon is a heartbeat
            yield BadRow(number, "not a whole line of an event stream")
