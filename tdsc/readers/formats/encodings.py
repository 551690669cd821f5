"""Notices a Unicode file that is read in another encoding, which would garble it with no error."""

import codecs
from io import BufferedReader, RawIOBase
from typing import Any

ENOUGH_BYTES = 200
"""So many bytes outside ASCII are not valid UTF-8 by chance."""


class WrongEncoding(Exception):
    """The bytes show another encoding than the given one."""


def checked(stream: BufferedReader, encoding: str | None) -> BufferedReader:
    """The same bytes. Reading them raises WrongEncoding once they show it."""
    if encoding is None or codecs.lookup(encoding).name.startswith(("utf-8", "utf-16", "utf-32")):
        return stream
    start = stream.peek(4)
    for name, marks in {
        "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
        "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    }.items():
        if start.startswith(marks):
            raise WrongEncoding(f"the file is {name}, not {encoding}; give it --encoding {name}")
    return BufferedReader(_NotUtf8(stream, encoding))


class _NotUtf8(RawIOBase):
    def __init__(self, stream: BufferedReader, encoding: str) -> None:
        self._stream, self._encoding = stream, encoding
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._may_be_utf8, self._bytes_outside_ascii = True, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._stream.read1(len(buffer))
        if self._may_be_utf8:
            self._check(block)
        buffer[: len(block)] = block
        return len(block)

    def _check(self, block: bytes) -> None:
        is_end = not block
        try:
            self._decoder.decode(block, is_end)
        except UnicodeDecodeError:
            self._may_be_utf8 = False
            return
        self._bytes_outside_ascii += len(block) - len(block.decode("ascii", "ignore"))
        if self._bytes_outside_ascii >= (1 if is_end else ENOUGH_BYTES):
            raise WrongEncoding(f"the file is UTF-8, not {self._encoding}; give it no --encoding")
