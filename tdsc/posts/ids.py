"""Ids as exact strings, also after a spreadsheet or a data frame has had them."""

import hashlib
import json
import re
from datetime import datetime

_GUARDED = re.compile(r"""'(\d+)|="(\d+)\"""")
_FLOAT = re.compile(r"\d+[.,]0+|\d(?:[.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d+")
_NOTHING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "none", "undefined", "-", "?"}


def is_placeholder(text: str) -> bool:
    """What R, pandas, SQL and spreadsheets write for a missing value."""
    return text.lower() in _NOTHING


def exact_id(value: object) -> str | None:
    """None for an id that has lost digits, such as 6.29697E+17: many posts share it."""
    if (text := str(value).strip()).isdigit():
        return text
    if guarded := _GUARDED.fullmatch(text):
        return guarded[1] or guarded[2]
    if not _FLOAT.fullmatch(text):
        return text
    digits = re.split("[.,]", text)[0]
    return digits if "e" not in text.lower() and len(digits) <= 15 else None


def derived_id(created_at: datetime, author: str, text: str) -> str:
    """For a post without an id: the same in every run, so that a rerun changes nothing."""
    content = json.dumps([created_at.isoformat(), author, text]).encode()
    return "derived-" + hashlib.blake2b(content, digest_size=12).hexdigest()
