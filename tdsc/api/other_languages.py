"""Leaves out the texts that are in a language which a model cannot read."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from tdsc.readers.languages import how_to_read, language_names, unread_language


def unreadable_texts(
    texts: list[str], tags: Mapping[str, Sequence[Any]], read: Sequence[str], noun: str
) -> set[int]:
    """Return the numbers of the texts in a language that a model cannot `read`, and warn of them.

    `tags` has any columns that give each text's language. The warning calls the texts `noun`.
    """
    languages = {}
    for row, text in enumerate(texts):
        tags_of_row = {name: column[row] for name, column in tags.items()}
        language = unread_language(tags_of_row, text, read)
        if language:
            languages[row] = language
    if languages:
        codes = set(languages.values())
        advice = how_to_read(codes, 'tdsc.load("multilingual")')
        warnings.warn(
            f"{noun} left out, as the model does not read their language: {len(languages):,}, "
            f"in {language_names(codes)}. {advice}",
            stacklevel=3,
        )
    return set(languages)


def blanked(texts: list[str], rows: set[int]) -> list[str]:
    """Return the texts, with an empty one in place of each whose number is in `rows`."""
    return ["" if row in rows else text for row, text in enumerate(texts)]
