"""The language of a post, from its tag or from a detector."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import pycld2

from tdsc.readers.formats.rows import first_value
from tdsc.readers.platforms import REPOST_MARK, columns_for, known_of
from tdsc.text import HANDLE, LINK

CHARACTERS_READ = 2_000
TEXTS_SAMPLED, MAIN_SHARE = 5_000, 0.05

_NOT_WORDS = re.compile(rf"{REPOST_MARK}|{LINK}|{HANDLE}|[#&]\w+")
_CODE = re.compile(r"(?!na\b)([a-z]{2})(?:[-_]\w+)*")  # R writes NA for nothing
_SET_BY_THE_AUTHOR = columns_for("author_languages")
_OFTEN_ENGLISH = {"sco": "en"}  # the detector takes slang for Scots


def language_of(fields: dict[str, Any], text: str, wanted: Collection[str]) -> str | None:
    """None if nothing decides. A post in several languages is in a wanted one, if it has any.

    A `lang` tag is a detector's verdict. An author's own setting comes last: few ever change it.
    """
    setting = known_of(fields).author_language
    found = (
        _codes(first_value(fields, ("lang", "language")) if setting is None else None)
        or _detected(text)
        or _codes(setting or first_value(fields, _SET_BY_THE_AUTHOR))
    )
    return next((code for code in found if code in wanted), found[0] if found else None)


def main_languages(texts: Sequence[str]) -> list[str]:
    """Those of a twentieth or more of the texts, going by an even sample."""
    sample = texts[:: len(texts) // TEXTS_SAMPLED + 1]
    counts = Counter(code for text in sample for code in _detected(text)[:1])
    return [code for code, count in counts.items() if count >= MAIN_SHARE * counts.total()]


def _codes(tags: object) -> list[str]:
    """Tags such as und, zxx and qme name no language."""
    tags = tags if isinstance(tags, list) else [tags]
    return [match[1] for tag in tags if (match := _CODE.fullmatch(str(tag).strip().lower()))]


def _detected(text: str) -> list[str]:
    """The largest share first."""
    words = " ".join(_NOT_WORDS.sub(" ", text[:CHARACTERS_READ]).split())
    if not words.isprintable():  # the detector refuses control characters and noncharacters
        words = "".join(filter(str.isprintable, words))
    is_sure, _, languages = pycld2.detect(words, isPlainText=True)
    codes = [code.partition("-")[0] for _, code, _, _ in languages] if is_sure else []
    return [_OFTEN_ENGLISH.get(code, code) for code in codes if code not in ("un", "xx")]
