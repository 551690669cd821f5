"""Ids as exact strings, also after a spreadsheet or a data frame has had them."""

import hashlib
import json
import math
import re
from collections.abc import Iterable
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal

DERIVED = "derived-"
SPREADSHEET_DIGITS = 15

_LONG_NUMBER = re.compile(r"[0-9]{17,20}")
_NO_ROW_NUMBER = re.compile(
    r"""\A[1-9][0-9]{7,}\Z                          # a number of ten million or more
    | [1-9][0-9]{9}                                # a long number inside a link or after a prefix
    | \b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}  # a UUID
    | \b(?=[a-z]*[0-9]+[a-z])[a-z0-9]{16}          # a hash, or a random key
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_GUARDED = re.compile(r"""'(\d+)|="(\d+)\"""")
_FLOAT = re.compile(r"\d+[.,]0+|\d(?:[.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d+")
_GROUPED = re.compile(r"[0-9]{1,3}(?:[,. ][0-9]{3}){5,}")
_NOTHING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "none", "undefined", "-", "?"}
_NOTHING |= {"[deleted]", "[removed]"}


def is_placeholder(text: str) -> bool:
    """What R, pandas, SQL, spreadsheets and Reddit write for a missing value."""
    return text.lower() in _NOTHING


def exact_id(value: object) -> str | None:
    """None for an id that has lost digits, such as 6.29697E+17: many posts share it."""
    if (text := str(value).strip()).isdigit():
        return text
    if guarded := _GUARDED.fullmatch(text):
        return guarded[1] or guarded[2]
    if _GROUPED.fullmatch(text):
        return re.sub("[,. ]", "", text)
    if not _FLOAT.fullmatch(text):
        return text
    digits = re.split("[.,]", text)[0]
    return digits if "e" not in text.lower() and len(digits) <= 15 else None


def is_long(post_id: str) -> bool:
    """Return whether the id is too long to be a row number, such as 5, row-5 or batch2-row17."""
    return not post_id.startswith(DERIVED) and bool(_NO_ROW_NUMBER.search(post_id))


def may_be_rounded(post_id: str) -> bool:
    """Return whether a spreadsheet or a float may have rounded the id.

    Many whole ids also give true: a float holds every second tweet's id exactly.
    """
    if not _LONG_NUMBER.fullmatch(post_id):
        return False
    as_float = float(post_id)
    return has_15_digits(post_id) or int(post_id) in (int(as_float), int(Decimal(repr(as_float))))


def has_15_digits(post_id: str) -> bool:
    """Return whether a long number has only zeros after the digits that a spreadsheet keeps."""
    return bool(_LONG_NUMBER.fullmatch(post_id)) and not post_id[SPREADSHEET_DIGITS:].strip("0")


def are_rounded(ids: Iterable[str], by_spreadsheet: bool = False) -> bool:
    """Return whether there are long numbers among some ids, and all of those look rounded."""
    long = list(filter(_LONG_NUMBER.fullmatch, ids))
    return bool(long) and all(map(has_15_digits if by_spreadsheet else may_be_rounded, long))


def id_range(rounded: str) -> tuple[int, int] | None:
    """Return the lowest and highest id that a rounded one, such as 6.29697E+17, can have been."""
    if has_15_digits(rounded):  # one spreadsheet cuts the other digits off, and another rounds
        unit = 10 ** (len(rounded) - SPREADSHEET_DIGITS)
        return int(rounded) - unit // 2, int(rounded) + unit - 1
    if _LONG_NUMBER.fullmatch(rounded):
        middle, step = int(float(rounded)), int(math.ulp(float(rounded)))
        return middle - step // 2, middle + step // 2
    if len(rounded) > 40 or not _FLOAT.fullmatch(rounded):
        return None
    number = Decimal(rounded.replace(",", "."))
    if number.adjusted() > 40:
        return None
    digits = min(len(number.as_tuple().digits), SPREADSHEET_DIGITS)
    margin = Decimal(10) ** (number.adjusted() - digits + 1) / 2
    low, high = (x.to_integral_value(ROUND_HALF_UP) for x in (number - margin, number + margin))
    return int(low), int(high)


def is_rounded_from(rounded: str, whole: str) -> bool:
    """Return whether a long number may be another one that has lost digits."""
    is_possible = rounded != whole and may_be_rounded(rounded) and _LONG_NUMBER.fullmatch(whole)
    span = id_range(rounded) if is_possible else None
    return bool(span and span[0] <= int(whole) <= span[1])


def derived_id(created_at: datetime, author: str, text: str) -> str:
    """For a post without an id: the same in every run, so that a rerun changes nothing."""
    content = json.dumps([created_at.isoformat(), author, text]).encode()
    return DERIVED + hashlib.blake2b(content, digest_size=12).hexdigest()
