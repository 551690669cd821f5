"""Chooses between tdsc's own entity recognisers, by the languages of the posts."""

from collections.abc import Iterable
from typing import Literal

from tdsc.records import MULTILINGUAL_LANGUAGES


def recogniser_for(languages: Iterable[str]) -> Literal["default", "multilingual"]:
    """Return the name of the recogniser that suits posts in these languages.

    `default` is far quicker and needs no download, but reads only English.
    """
    others = set(languages) - {"en"}
    return "multilingual" if others.intersection(MULTILINGUAL_LANGUAGES) else "default"
