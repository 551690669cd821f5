"""Tests for ids that a spreadsheet or a floating-point number has rounded.

An id such as a tweet's has 17 to 20 digits, and is called a long number here. A spreadsheet keeps
15 of the digits and a float about 16. The result may still look like a whole id, so the tests can
only say that it may be rounded. Each answers another question:

`may_be_spreadsheet_rounded`
    May a spreadsheet have rounded this id? This is good evidence, because few whole ids end in so
    many zeros.
`may_be_rounded`
    May a spreadsheet or a float have rounded it? This includes the first test and is weak evidence,
    because many whole ids pass it.
`all_look_rounded`
    Do all the long numbers of a column pass one of those two tests?
`range_before_rounding`
    Supposing that this id was rounded, which ids can it have been?
`is_rounded_from`
    May this id be a rounded copy of that particular one?
"""

import math
import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

SPREADSHEET_DIGITS = 15
"""The significant digits that a spreadsheet keeps of a number."""

WRITTEN_AS_FLOAT = re.compile(r"\d+[.,]0+|\d(?:[.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d+")
"""Matches a number such as 123.0 or 6.29697E+17."""

_LONG_NUMBER = re.compile(r"[0-9]{17,20}")
_MAX_DIGITS = 40  # far more than any id has; it keeps 1E+999999 from being written out


def may_be_spreadsheet_rounded(post_id: str) -> bool:
    """Return whether the id is a number of 17 to 20 digits with only zeros after the first 15.

    That is how a spreadsheet leaves so long a number.
    """
    return bool(_LONG_NUMBER.fullmatch(post_id)) and not post_id[SPREADSHEET_DIGITS:].strip("0")


def may_be_rounded(post_id: str) -> bool:
    """Return whether the id has 17 to 20 digits, and a spreadsheet or a float may have rounded it.

    Many ids that lost nothing also give true: a float holds every second tweet's id exactly.
    """
    if not _LONG_NUMBER.fullmatch(post_id):
        return False
    if may_be_spreadsheet_rounded(post_id):
        return True
    as_float = float(post_id)
    exact_value = int(as_float)
    printed_value = int(Decimal(repr(as_float)))
    return int(post_id) in (exact_value, printed_value)


def all_look_rounded(ids: Iterable[str], by_spreadsheet: bool = False) -> bool:
    """Return whether some of the ids are numbers of 17 to 20 digits, and all those look rounded.

    With `by_spreadsheet`, the rounding of a float does not count.
    """
    long_numbers = list(filter(_LONG_NUMBER.fullmatch, ids))
    looks_rounded = may_be_spreadsheet_rounded if by_spreadsheet else may_be_rounded
    return bool(long_numbers) and all(map(looks_rounded, long_numbers))


def range_before_rounding(rounded: str) -> tuple[int, int] | None:
    """Return the lowest and highest id that a rounded one can have been.

    `rounded` is a number of 17 to 20 digits, or is written as a float such as 6.29697E+17. Anything
    else gives None. A number of that length is taken to be rounded, whether or not it looks so.
    """
    if may_be_spreadsheet_rounded(
        rounded
    ):  # one spreadsheet cuts the other digits off, and another rounds
        last_digit_unit = 10 ** (len(rounded) - SPREADSHEET_DIGITS)
        return int(rounded) - last_digit_unit // 2, int(rounded) + last_digit_unit - 1
    if _LONG_NUMBER.fullmatch(rounded):
        as_float = float(rounded)
        margin = int(math.ulp(as_float)) // 2
        return int(as_float) - margin, int(as_float) + margin
    return _range_of_written_float(rounded)


def is_rounded_from(rounded: str, whole: str) -> bool:
    """Return whether the id `rounded` may be a rounded copy of the different, exact id `whole`.

    Both must be numbers of 17 to 20 digits, so 6.29697E+17 gives false.
    """
    if rounded == whole or not may_be_rounded(rounded) or not _LONG_NUMBER.fullmatch(whole):
        return False
    bounds = range_before_rounding(rounded)
    return bounds is not None and bounds[0] <= int(whole) <= bounds[1]


def _range_of_written_float(text: str) -> tuple[int, int] | None:
    """Return the lowest and highest integer that round to a float such as 6.29697E+17, or None."""
    if len(text) > _MAX_DIGITS or not WRITTEN_AS_FLOAT.fullmatch(text):
        return None
    number = Decimal(text.replace(",", "."))
    exponent = number.adjusted()
    if exponent > _MAX_DIGITS:
        return None
    reliable_digits = min(len(number.as_tuple().digits), SPREADSHEET_DIGITS)
    margin = Decimal(10) ** (exponent - reliable_digits + 1) / 2
    lowest = (number - margin).to_integral_value(ROUND_HALF_UP)
    highest = (number + margin).to_integral_value(ROUND_HALF_UP)
    return int(lowest), int(highest)
