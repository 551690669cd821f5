"""Streams the values of JSON arrays, or of indented values that follow one another."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from tdsc.formats.lines import line_fault
from tdsc.formats.rows import MAX_LINE_LENGTH, TOO_DEEP, TOO_LONG, BadRow

_BLOCK = 2**16
_LONGEST_TOKEN = 100
_BETWEEN_VALUES = re.compile(r"(?:[\s,;\[\]\ufeff]|window\.[\w.]+\s*=)*+")
_DECODER = json.JSONDecoder(strict=False)


class JsonDocument:
    """Holds one value in memory at a time, so an array may be of any length."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._buffer, self._at, self._line = "", 0, 1
        self._ended = False
        self._damage: Exception | None = None

    def values(self) -> Iterator[BadRow | tuple[int, str, object]]:
        """Each value with its first line and its source. A broken one spoils only itself."""
        while indent := self._skip_to_value():
            line = self._line
            try:
                source, value = self._decode()
            except ValueError as error:
                if self._damage and self._ended:
                    break
                yield BadRow(line, str(error))
                self._skip_broken_value(indent)
            else:
                yield (
                    BadRow(line, fault) if (fault := line_fault(source)) else (line, source, value)
                )
        if self._damage:
            raise self._damage

    def _skip_to_value(self) -> str | None:
        """A line break and the indent of the next value, or None at the end of the file."""
        gap = ""
        while True:
            while len(self._buffer) - self._at < _LONGEST_TOKEN and self._read_more():
                pass
            match = _BETWEEN_VALUES.match(self._buffer, self._at)
            if not match or not match[0]:
                break
            gap = (gap + self._advance(match.end()))[-_LONGEST_TOKEN:]
        indent = re.search(r"\n[ \t]*\Z", gap)
        return None if self._at == len(self._buffer) else indent[0] if indent else "\n"

    def _decode(self) -> tuple[str, object]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
                return self._advance(end), value
            except RecursionError:
                raise ValueError(TOO_DEEP) from None
            except json.JSONDecodeError as error:
                at_end = error.pos > len(self._buffer) - _LONGEST_TOKEN
                needs_more = at_end or error.msg.startswith("Unterminated")
            if len(self._buffer) - self._at > MAX_LINE_LENGTH:
                raise ValueError(TOO_LONG)
            if not (needs_more and self._read_more()):
                raise ValueError("not valid JSON; nothing more is read from this line")

    def _skip_broken_value(self, indent: str) -> None:
        """Go on at the next line that opens a value with the same indent."""
        opening = re.compile(rf"{indent}[{{\[]")
        while not (match := opening.search(self._buffer, self._at)):
            self._advance(max(self._at, len(self._buffer) - len(indent)))
            if not self._read_more():
                self._advance(len(self._buffer))
                return
        self._advance(match.start())

    def _advance(self, to: int) -> str:
        passed, self._at = self._buffer[self._at : to], to
        self._line += passed.count("\n")
        return passed

    def _read_more(self) -> bool:
        """At least doubles what is unread. Damage is raised after the values that precede it."""
        parts = [self._buffer[self._at :]]
        wanted = max(_BLOCK, len(parts[0]))
        try:
            while wanted > 0 and not self._ended:
                parts.append(self._text.readline(4096))
                wanted -= len(parts[-1])
                self._ended = not parts[-1]
        except EOFError as error:
            self._damage, self._ended = error, True
        self._buffer, self._at = "".join(parts), 0
        return len(self._buffer) > len(parts[0])
