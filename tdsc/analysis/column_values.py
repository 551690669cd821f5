"""Reads numbers from the values of a kept column, which a store holds as texts.

A store cannot know a column's type, since tomorrow's file may bring a word among the numbers. So
each question settles the type, from the values of the days that it is about.
"""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

Group = str | int | float
"""A value of the column by which posts are split."""

# "007" is no number but a code. An exponent needs its sign, as "12e3" may be a piece of a hash.
_NUMBER = re.compile(
    r"-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?(e[-+]\d{1,2})?", re.ASCII | re.IGNORECASE
)
_NO_NUMBER = {"-", "n/a", "#n/a", "na", "nan", "none", "null"}
_MULTIPLES = {"k": 10**3, "m": 10**6, "b": 10**9}
LEAST_ID = 10**15
"""A spreadsheet or a reader of JSON would round a number this long, so it stays a text."""


def number_in(value: str) -> Decimal | None:
    """Return the exact number that a value such as "10.0" or "1,234" spells, or else None."""
    return Decimal(value.replace(",", "")) if _NUMBER.fullmatch(value) else None


def amount_in(value: str) -> Decimal | None:
    """Return what `number_in` does, and also the number that a short form such as "1.2K" spells."""
    multiple = _MULTIPLES.get(value[-1:].lower())
    if multiple is None:
        return number_in(value)
    number = number_in(value[:-1].rstrip())
    return None if number is None else number * multiple


def stands_for_no_number(value: str) -> bool:
    """Return whether the value is what a program writes for a missing number, such as "NaN"."""
    return value.casefold() in _NO_NUMBER


def comparable(value: str | None) -> str | Decimal:
    """Return a form of the value that is equal for "North" and " north", and for equal amounts.

    So it is for 10 and 10.0, and for 1200 and 1.2K.
    """
    text = (value or "").strip()
    number = amount_in(text)
    return unicodedata.normalize("NFC", text.casefold()) if number is None else number


def as_numbers(values: Iterable[str]) -> dict[str, int | float | None] | None:
    """Return the number that each of a column's values stands for, or None if any is a text.

    The numbers are all ints or all floats. A mark for a missing number gives None. Codes with a
    leading zero, and ids of over 15 digits, are texts.
    """
    numbers: dict[str, Decimal | None] = {}
    for value in values:
        number = numbers[value] = number_in(value)
        is_text = not stands_for_no_number(value) if number is None else abs(number) >= LEAST_ID
        if is_text:
            return None
    known = [number for number in numbers.values() if number is not None]
    if not known:
        return None
    kind = int if all(number == int(number) for number in known) else float
    return {value: None if number is None else kind(number) for value, number in numbers.items()}


def group_order(group: Group | None) -> tuple[int, Decimal, str]:
    """Return a sort key that puts numbers first, by size, then texts, and last the empty value."""
    if group is None:
        return 2, Decimal(0), ""
    number = number_in(str(group))
    return (1, Decimal(0), str(group)) if number is None else (0, number, str(group))
