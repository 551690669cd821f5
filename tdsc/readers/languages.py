"""The language of a post, from its tag or from a detector."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import pycld2

from tdsc.readers.formats.column_lookup import first_value
from tdsc.readers.platforms.registry import REPOST_MARK, columns_for, known_of
from tdsc.text import HANDLE, LINK

CHARACTERS_READ = 2_000
"""The characters at the start of a text that the detector is given."""
TEXTS_SAMPLED = 5_000
MIN_SHARE_OF_MAIN_LANGUAGE = 0.05

_NOT_WORDS = re.compile(rf"{REPOST_MARK}|{LINK}|{HANDLE}|[#&]\w+")
_LANGUAGE_TAG = re.compile(r"(?!na\b)([a-z]{2})(?:[-_]\w+)*")  # R writes NA for a missing value
_AUTHOR_LANGUAGE_COLUMNS = columns_for("author_languages")
_DETECTOR_CORRECTIONS = {"sco": "en"}  # the detector takes English slang for Scots
_NO_LANGUAGE_DETECTED = ("un", "xx")


def language_of(fields: dict[str, Any], text: str, wanted: Collection[str]) -> str | None:
    """Return the code of a post's language, or None if nothing shows it.

    A `lang` tag comes first, since it is already a detector's result. Then the text is tried. The
    author's own setting comes last, since few ever change it. Of a post's several languages, one
    that the user keeps (`wanted`) is preferred.
    """
    author_setting = known_of(fields).author_language
    tag = first_value(fields, ("lang", "language")) if author_setting is None else None
    codes = (
        _codes_in_tags(tag)
        or _detect_languages(text)
        or _codes_in_tags(author_setting or first_value(fields, _AUTHOR_LANGUAGE_COLUMNS))
    )
    if not codes:
        return None
    return next((code for code in codes if code in wanted), codes[0])


def main_languages(texts: Sequence[str]) -> list[str]:
    """Return each language that at least 5% of the texts are in, going by an even sample.

    Texts whose language is not detected do not count.
    """
    step = len(texts) // TEXTS_SAMPLED + 1
    counts = Counter(code for text in texts[::step] for code in _detect_languages(text)[:1])
    min_count = MIN_SHARE_OF_MAIN_LANGUAGE * counts.total()
    return [code for code, count in counts.items() if count >= min_count]


def _codes_in_tags(tags: object) -> list[str]:
    """Return the two-letter codes in a language tag such as en-GB, or in a list of tags.

    Tags such as und, zxx and qme name no language, and are left out.
    """
    tags = tags if isinstance(tags, list) else [tags]
    matches = (_LANGUAGE_TAG.fullmatch(str(tag).strip().lower()) for tag in tags)
    return [match[1] for match in matches if match]


def _detect_languages(text: str) -> list[str]:
    """Return the languages that the detector finds, the largest share first, or [] if unsure."""
    words = " ".join(_NOT_WORDS.sub(" ", text[:CHARACTERS_READ]).split())
    if not words.isprintable():  # the detector refuses control characters and noncharacters
        words = "".join(filter(str.isprintable, words))
    is_sure, _, languages = pycld2.detect(words, isPlainText=True)
    if not is_sure:
        return []
    codes = [code.partition("-")[0] for _, code, _, _ in languages]
    return [
        _DETECTOR_CORRECTIONS.get(code, code) for code in codes if code not in _NO_LANGUAGE_DETECTED
    ]
