"""Tells an 's that is part of a name, as in Macy's, from an ordinary possessive."""

import re

CHARACTERS_READ_BEFORE = 20  # enough for "at" and the word before it

_KNOWN_WITH_S = re.compile(
    "macy|mcdonald|wendy|kohl|lowe|arby|denny|applebee|domino|papa john|trader joe|ben & jerry|"
    "ben and jerry|levi|kellogg|hershey|reese|chili|hardee|culver|dillard|bloomingdale|sainsbury|"
    "nando|sotheby|moody|alzheimer|parkinson|crohn",
    re.IGNORECASE,
)
_APOSTROPHE_S = re.compile(r"['’][sS]\b")
_AT_BEFORE = re.compile(r"\b(?:(?P<verb>\w+) )?at $", re.IGNORECASE)
_AT_SOMEONE = re.compile(r"look|laugh|aim|glanc|mad$|angry", re.IGNORECASE)
"""Words after which "at" does not lead to a place."""
_NO_NOUN_FOLLOWS = re.compile(
    r" *(?:$|[.,!?;)\n])| (?:in|on|for|with|at|today|tonight|yesterday|tomorrow|again)(?![\w'’-])"
)


def name_includes_s(text: str, start: int, end: int) -> bool:
    """Return whether an 's follows the name at these offsets and is a part of that name.

    That is so for well-known names such as Macy's, and for a place, as in "we ate at Luigi's
    today".
    """
    if not _APOSTROPHE_S.match(text, end):
        return False
    if _KNOWN_WITH_S.fullmatch(text, start, end):
        return True
    at = _AT_BEFORE.search(text[max(start - CHARACTERS_READ_BEFORE, 0) : start])
    if not at or _AT_SOMEONE.match(at["verb"] or ""):
        return False
    return bool(_NO_NOUN_FOLLOWS.match(text, end + len("'s")))
