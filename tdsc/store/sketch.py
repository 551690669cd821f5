"""Tells whether one text may be another that was cut short, without keeping either.

A sketch is two Bloom filters (Bloom 1970) of a text's words: of all of them, and of those that a
cut cannot have spoiled. They are too small to give the words back.
"""

import re
import zlib

BYTES = 32

_MARK_OF_A_CUT = re.compile(r"(?:…|\.{3})\s*(?:https?://\S*)?\s*$")


def word_sketch(text: str) -> bytes:
    words = text.split()
    before_cut = (text[:-100] + _MARK_OF_A_CUT.sub("", text[-100:])).split()
    return _bloom([*words, *_initials(words)]) + _bloom([*before_cut[:-1], *_initials(before_cut)])


def may_be_cut(sketch: bytes, of: bytes) -> bool:
    return not int.from_bytes(sketch[BYTES:]) & ~int.from_bytes(of[:BYTES])


def _initials(words: list[str]) -> list[str]:
    return [f"{place} {word[0]}" for place, word in enumerate(words)]


def _bloom(items: list[str]) -> bytes:
    bits = {zlib.crc32(item.encode()) % (8 * BYTES) for item in items}
    return sum(1 << bit for bit in bits).to_bytes(BYTES)
