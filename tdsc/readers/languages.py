"""The language of a post, from its tag or from a detector."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

from tdsc.errors import InputError
from tdsc.readers.formats.column_lookup import first_value
from tdsc.readers.language_detection import detect_language, languages_of_parts, prose_of
from tdsc.readers.platforms.registry import columns_for, known_of
from tdsc.records import MULTILINGUAL_LANGUAGES

TEXTS_SAMPLED = 5_000
MIN_SHARE_OF_MAIN_LANGUAGE = 0.05

# R writes NA for a missing value.
_LANGUAGE_TAG = re.compile(r"(?!na\b)([a-z]{2,20})(?:(?:[-_]\w+)*| \(.*\))")
_AUTHOR_LANGUAGE_COLUMNS = columns_for("author_languages")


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
        or _codes_in_text(text, wanted)
        or _codes_in_tags(author_setting or first_value(fields, _AUTHOR_LANGUAGE_COLUMNS))
    )
    if not codes:
        return None
    return next((code for code in codes if code in wanted), codes[0])


def unread_language(fields: dict[str, Any], text: str, read: Collection[str]) -> str | None:
    """Return the code of a post's language, if it is known and is none that a model can `read`.

    A model that names no language is taken to read all.
    """
    language = language_of(fields, text, read) if read else None
    return None if language in read else language


def main_languages(texts: Sequence[str]) -> list[str]:
    """Return each language that at least 5% of the texts are in, going by an even sample.

    Texts whose language is not detected do not count.
    """
    step = len(texts) // TEXTS_SAMPLED + 1
    counts = Counter(filter(None, (detect_language(prose_of(text)) for text in texts[::step])))
    min_count = MIN_SHARE_OF_MAIN_LANGUAGE * counts.total()
    return [code for code, count in counts.items() if count >= min_count]


def language_code(given: str) -> str:
    """Return the two-letter code of a language that a user names as fr, FR, fr-CA, fra or French.

    Refuse a name that is no language's.
    """
    codes = _codes_in_tags(given)
    if not codes or language_name(codes[0]) == codes[0]:
        raise InputError(f"{given}: no such language. Give a code such as en or fr.")
    return codes[0]


def language_name(code: str) -> str:
    """Return the English name of the language with this code, or the code if it is no language."""
    try:
        return Lang(code).name.partition(" (")[0]
    except (DeprecatedLanguageValue, InvalidLanguageValue):
        return code


def language_names(codes: Iterable[str]) -> str:
    """Return the names of some languages for a message, as in "French, German and Italian"."""
    *others, last = sorted(map(language_name, codes))
    return f"{', '.join(others)} and {last}" if others else last


def how_to_read(codes: Collection[str], multilingual: str) -> str:
    """Return the advice that ends a message about languages which a model does not read.

    `multilingual` is what the user would type to get the model of that name.
    """
    if set(codes).issubset(MULTILINGUAL_LANGUAGES):
        return f"Use {multilingual}, which reads {language_names(codes)}."
    unread = language_names(set(codes).difference(MULTILINGUAL_LANGUAGES))
    return f"No model that comes with tdsc reads {unread}, so you would have to train one."


def _codes_in_text(text: str, wanted: Collection[str]) -> list[str]:
    """Return the text's language, or [] if unsure. If it is not `wanted`, add its parts' too."""
    prose = prose_of(text)
    code = detect_language(prose)
    if code is None:
        return []
    return [code] if code in wanted or not wanted else [code, *languages_of_parts(prose)]


def _codes_in_tags(tags: object) -> list[str]:
    """Return the two-letter code of a language tag, or those of a list of tags."""
    tags = tags if isinstance(tags, list) else [tags]
    matches = (_LANGUAGE_TAG.fullmatch(str(tag).strip().lower()) for tag in tags)
    return list(filter(None, (_two_letter_code(match[1]) for match in matches if match)))


@lru_cache(maxsize=1_000)
def _two_letter_code(language: str) -> str:
    """Return the two letters for a language given as fr, fra, fre or french.

    Return "" if it has none, as for und, zxx and qme, which name no language.
    """
    if len(language) == 2:
        return language
    try:
        return Lang(language if len(language) == 3 else language.title()).pt1
    except (DeprecatedLanguageValue, InvalidLanguageValue):
        return ""
