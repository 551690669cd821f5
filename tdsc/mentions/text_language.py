"""The language by whose rules the names in a text are read.

It comes from the text alone, and never from a post's tag, so that one text always has the same
mentions. Detection is slow beside matching, so callers ask only where the answer decides something.
"""

import re
from functools import lru_cache

from tdsc.mentions.grammar import GRAMMARS
from tdsc.readers.language_detection import detect_language, prose_of

ENGLISH = "en"
UNCLEAR = "und"
"""Stands for a text that is too short to tell, or is in a language with no rules of its own."""
NOT_ENGLISH = frozenset({*GRAMMARS, UNCLEAR})
ANY_LANGUAGE = NOT_ENGLISH | {ENGLISH}
ENGLISH_WORDS_THAT_SETTLE = 3

_ONLY_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        "the and of to is are that this it for with you your we our they their she be have not who "
        "what from at by if about would can just my",
    )
)
"""Common words of English alone. Counting them is ten times as quick as the detector."""
_MISTAKEN_FOR = {"gl": "pt"}  # a short Portuguese text is often taken for Galician


@lru_cache(maxsize=16)
def language_of_text(text: str) -> str:
    """Return the text's language, which is one of `ANY_LANGUAGE`.

    The detector passes over words with capitals, as they may be names. German nouns have capitals
    too, and a genitive shows in the name itself, so it is given the text in lower case.
    """
    if len(_ONLY_ENGLISH.intersection(text.lower().split())) >= ENGLISH_WORDS_THAT_SETTLE:
        return ENGLISH
    detected = detect_language(prose_of(text).lower()) or UNCLEAR
    code = _MISTAKEN_FOR.get(detected, detected)
    return code if code in ANY_LANGUAGE else UNCLEAR
