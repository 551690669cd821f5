"""Streams the values of JSON arrays, or of indented values that follow one another."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from tdsc.readers.formats.lines import line_fault
from tdsc.readers.formats.rows import MAX_LINE_LENGTH, TOO_DEEP, TOO_LONG, BadRow, TableShape

_BLOCK = 2**16
_LONGEST_TOKEN = 100
_BETWEEN_VALUES = re.compile(r"(?:[\s,;\[\]\ufeff]|window\.[\w.]+\s*=)*+")
_BETWEEN_PARTS = re.compile(r"[\s,:]*+")
_DECODER = json.JSONDecoder(strict=False)
_DEEPEST_PART = 6

Value = BadRow | tuple[int, str, object]


class JsonDocument:
    """Holds one value in memory at a time, so an array may be of any length."""

    def __init__(self, text: TextIO, shape: TableShape, start: str = "") -> None:
        """`start` has been read from `text` already."""
        self._text, self._is_long_list = text, shape.is_long_list
        self._buffer, self._at, self._line = start, 0, 1
        self._ended = False
        self._damage: Exception | None = None

    def values(self) -> Iterator[Value]:
        """Each value with its first line and its source. A broken one spoils only itself."""
        while indent := self._skip(_BETWEEN_VALUES):
            line = self._line
            try:
                yield from self._whole_or_parts()
            except ValueError as error:
                if self._damage and self._ended:
                    break
                yield BadRow(line, str(error))
                self._skip_broken_value(indent)
        if self._damage:
            raise self._damage

    def _whole_or_parts(self, depth: int = 0) -> Iterator[Value]:
        """A value that is too long or broken comes in parts, if it holds a long list.

        Each part looks like the whole, with only one of the list's items in it.
        """
        line, opening = self._line, self._buffer[self._at : self._at + 1]
        try:
            source, value = self._decode()
        except ValueError as error:
            if opening not in ("{", "[") or depth > _DEEPEST_PART:
                raise
            has_parts = False
            try:
                for part in (self._members if opening == "{" else self._items)(depth + 1):
                    has_parts = True
                    yield part
            except ValueError:
                if has_parts:
                    raise
            if not has_parts:
                raise error
        else:
            yield BadRow(line, fault) if (fault := line_fault(source)) else (line, source, value)

    def _members(self, depth: int) -> Iterator[Value]:
        before: dict[str, object] = {}
        for _ in self._up_to("}"):
            key = str(self._decode()[1])
            self._skip(_BETWEEN_PARTS)
            if self._is_long_list(before, key):
                for part in self._whole_or_parts(depth):
                    yield part if isinstance(part, BadRow) else (*part[:2], before | {key: part[2]})
            elif not isinstance(value := self._decode()[1], dict | list):
                before[key] = value

    def _items(self, depth: int) -> Iterator[Value]:
        for indent in self._up_to("]"):
            line = self._line
            try:
                for part in self._whole_or_parts(depth):
                    yield part if isinstance(part, BadRow) else (*part[:2], [part[2]])
            except ValueError as error:
                if indent == "\n":  # nothing shows where the next item starts
                    raise
                yield BadRow(line, str(error))
                self._skip_broken_value(indent, in_list=True)

    def _up_to(self, closing: str) -> Iterator[str]:
        """The indent of each part of an object or a list."""
        self._advance(self._at + 1)
        while indent := self._skip(_BETWEEN_PARTS):
            if self._buffer[self._at] == closing:
                self._advance(self._at + 1)
                return
            yield indent
        raise ValueError("the file ends before this value does")

    def _skip(self, between: re.Pattern[str]) -> str | None:
        """A line break and the indent of the next value, or None at the end of the file."""
        gap = ""
        while True:
            while len(self._buffer) - self._at < _LONGEST_TOKEN and self._read_more():
                pass
            match = between.match(self._buffer, self._at)
            if not match or not match[0]:
                break
            gap = (gap + self._advance(match.end()))[-_LONGEST_TOKEN:]
        indent = re.search(r"\n[ \t]*\Z", gap)
        return None if self._at == len(self._buffer) else indent[0] if indent else "\n"

    def _decode(self) -> tuple[str, object]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
                if end - self._at > MAX_LINE_LENGTH:
                    raise ValueError(TOO_LONG)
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

    def _skip_broken_value(self, indent: str, in_list: bool = False) -> None:
        """Go on at the next line that opens a value with the same indent, or that ends the list."""
        end_of_list = rf"|\n[ \t]{{0,{len(indent) - 2}}}\]" if in_list else ""
        opening = re.compile(rf"{indent}[{{\[]{end_of_list}")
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
