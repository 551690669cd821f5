"""Whether a post is in a language that the models read. In doubt, it is."""

import re
from collections.abc import Collection
from typing import Any

import pycld2

from tdsc.formats.rows import first_value
from tdsc.text import HANDLE, LINK, RETWEET_MARK

CHARACTERS_READ = 2_000

_NOT_WORDS = re.compile(rf"{RETWEET_MARK}|{LINK}|{HANDLE}|[#&]\w+")
_CODE = re.compile(r"(?!na\b)([a-z]{2})(?:[-_]\w+)*")  # R writes NA for nothing
_OFTEN_ENGLISH = {"sco": "en"}  # the detector takes slang for Scots


def other_language(fields: dict[str, Any], text: str, wanted: Collection[str]) -> bool:
    """Twitter's tag is a detector's verdict. Bluesky's is a setting that authors seldom change."""
    if not wanted:
        return False
    found = (
        _codes(first_value(fields, ("lang", "language")))
        or _detected(text)
        or _codes(first_value(fields, ("record.langs", "langs")))
    )
    return bool(found) and found.isdisjoint(wanted)


def _codes(tags: object) -> set[str]:
    """Tags such as und, zxx and qme name no language."""
    tags = tags if isinstance(tags, list) else [tags]
    return {match[1] for tag in tags if (match := _CODE.fullmatch(str(tag).strip().lower()))}


def _detected(text: str) -> set[str]:
    words = " ".join(_NOT_WORDS.sub(" ", text[:CHARACTERS_READ]).split())
    if not words.isprintable():  # the detector refuses control characters and noncharacters
        words = "".join(filter(str.isprintable, words))
    is_sure, _, languages = pycld2.detect(words, isPlainText=True)
    codes = {code.partition("-")[0] for _, code, _, _ in languages} if is_sure else set()
    return {_OFTEN_ENGLISH.get(code, code) for code in codes - {"un", "xx"}}
