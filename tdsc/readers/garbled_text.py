"""Restoring the characters that a tool garbled, by reading or writing them in a wrong encoding."""

import re
from collections.abc import Iterator

import ftfy

from tdsc.readers.text_edits import Edit, substitutions

_IN_OLD_CODE_PAGES = r"[\x80-\u25ff\uf8ff\ufb01\ufb02\ufffd]"
# A character that was decoded wrongly is two or more of those in the old code pages. What is left
# of à is Ã and a space.
_MAY_BE_DECODED_WRONGLY = re.compile(
    rf"{_IN_OLD_CODE_PAGES}(?:{_IN_OLD_CODE_PAGES}|(?<=[\x80-\x9f])|(?<=[ÂÃ]) )"
)
_BETWEEN_LETTERS = re.compile(r"[^A-Za-z0-9]+")

_SIGNS = {
    # A tool that keeps only the low byte of each character makes 0x19 of U+2019.
    **{chr(ord(sign) % 256): sign for sign in "–—‘’“”„"},
    # An emoji has two such bytes. Other emoji give the same two, but the faces are the most used.
    **{f"={byte:c}": chr(0x1F600 + byte) for byte in (*range(1, 9), *range(0x0E, 0x20))},
    **{f">{byte:c}": chr(0x1F900 + byte) for byte in range(0x10, 0x18)},
    "d\x0f": "❤️",
    # UTF-8 that was read as Windows-1252, saved by Excel on a Mac and read as Windows-1252 again.
    **{f"‰Û{last}": sign for last, sign in zip("ÒÓ÷ªÏ\x9d¢_", "–—‘’“”•…", strict=True)},
    "\x89Ûª": "’",
}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_MAY_HAVE_A_SIGN = re.compile(r"[\x01-\x08\x0e-\x1fÛ]")

_ESCAPED_APOSTROPHE = r"\\{1,3}'|&amp;(?:#0?39|#x27|#8217|apos|rsquo);"
_LOST_APOSTROPHE = r"[?\ufffd\x1aâ€Õí]{1,3}"
_VERB_BEFORE_NOT = "do|does|did|ca|wo|ai|is|are|was|were|has|have|had|should|would|could|must|need"
_APOSTROPHE = re.compile(
    rf"(?<=\w)(?P<escaped>{_ESCAPED_APOSTROPHE}|(?<=[a-z])Õ(?=[a-z]))(?=\w)"  # Õ is a Mac's
    rf"|\b(?i:(?:{_VERB_BEFORE_NOT})n)(?P<lost>{_LOST_APOSTROPHE})[tT]\b"
)
_MAY_HAVE_AN_APOSTROPHE = re.compile(
    # `re` searches several times as fast if each branch starts with one plain character.
    "|".join([*(f"{re.escape(lost)}[tT]" for lost in "?\ufffd\x1aâ€í"), "Õ", r"\\'", r"&amp;\S"])
)


def decoded_again(text: str) -> Iterator[Edit]:
    """Yield the edits that undo a decoding in the wrong encoding, as in PeÃ±a, which ftfy finds."""
    if text.isascii() or not _MAY_BE_DECODED_WRONGLY.search(text):
        return
    fixed = ftfy.fix_encoding(text)
    if fixed == text:
        return
    # Letters and digits of ASCII are the same in every such encoding, so they pair up the rest.
    for garbled, right in zip(
        _BETWEEN_LETTERS.finditer(text), _BETWEEN_LETTERS.findall(fixed), strict=False
    ):
        yield from _edits_between(garbled[0], right, garbled.start())


def restored_signs(text: str) -> Iterator[Edit]:
    """Yield the edits that restore the quotes, dashes and emoji whose damage ftfy does not know."""
    if _MAY_HAVE_A_SIGN.search(text):
        yield from substitutions(_SIGN, lambda sign: _SIGNS[sign[0]], text)


def restored_apostrophes(text: str) -> Iterator[Edit]:
    r"""Yield the edits that restore an apostrophe that is escaped, as in it\'s, or lost: can?t.

    A lost one is sure only in a negation, which is also where it turns the meaning round.
    """
    if _MAY_HAVE_AN_APOSTROPHE.search(text):
        for match in _APOSTROPHE.finditer(text):
            yield Edit(*match.span("escaped" if match["escaped"] else "lost"), "'")


def _edits_between(garbled: str, right: str, start: int) -> Iterator[Edit]:
    """Yield the edits that make `right` of `garbled`, which stands at `start` of its text.

    If each of its characters is one byte of UTF-8, as is usual, every right one has its own edit.
    """
    if garbled == right:
        return
    lengths = [len(character.encode(errors="surrogatepass")) for character in right]
    if sum(lengths) != len(garbled):
        yield Edit(start, start + len(garbled), right)
        return
    for character, length in zip(right, lengths, strict=True):
        yield Edit(start, start + length, character)
        start += length
