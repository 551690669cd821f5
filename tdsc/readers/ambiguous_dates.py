"""The decision whether 03/04/2020 has the day or the month first, and the refusal if nothing says.

A file has one order for all its dates. The first of these that applies decides it:

1. The user has given --date-order.
2. Another date in the file can be read in only one way, as 25/12/2020 can.
3. The date is written with dots, which usually means that the day is first.

If none applies, or if the file shows both orders, `AmbiguousDate` is raised and the file is set
aside.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, Literal, NamedTuple

from tdsc.readers.formats.rows import BadRow, Row

DateOrder = Literal["day-first", "month-first"]

TimeOfRow = Callable[[dict[str, Any]], object]
"""A function that returns the time in a row's fields, as it is written."""

NUMERIC_DATE = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
"""Matches a date in numbers that ends with the year. Groups: number, separator, number, year."""

_SAY_WHICH = "Say which with --date-order day-first or --date-order month-first"


class AmbiguousDate(ValueError):
    """A date such as 03/04/2020, when nothing says whether the day or the month is first."""

    usual_order: DateOrder | None = None
    """The order to assume if the file shows none. Only a date written with dots has one."""


class SampledOrder(NamedTuple):
    """What the start of a file shows about the order of day and month."""

    order: DateOrder
    """The order to read on with. It is arbitrary if there is a `problem`."""
    problem: str | None = None
    """Why the order could not be decided."""
    is_final: bool = False
    """Whether the search reached the end of the file, so that a run would have the problem too."""


def day_and_month(date: re.Match[str], order: DateOrder | None) -> tuple[int, int]:
    """Return the day and the month of a date such as 03/04/2020, as `NUMERIC_DATE` matched it.

    Raise `AmbiguousDate` if no `order` is given and the date can be read in two ways.
    """
    first, second = int(date[1]), int(date[3])
    order = order or _order_shown_by(date[0])
    if order is None and first != second and max(first, second) <= 12:
        error = AmbiguousDate(f"{date[0]} could have the day or the month first. {_SAY_WHICH}")
        error.usual_order = "day-first" if date[2] == "." else None
        raise error
    return (first, second) if order == "day-first" else (second, first)


def order_of_file(
    rows: Iterable[Row | BadRow], time_of: TimeOfRow, line: int, error: AmbiguousDate
) -> DateOrder:
    """Search a file's rows, from the first, for a date that shows the order of day and month.

    `line` is that of the first ambiguous date, which raised `error`. The search stops once it has
    an order and is past that line. Raise `AmbiguousDate` if the rows show both orders, or if they
    show none and the date has no usual one.
    """
    order = None
    for row in rows:
        if not isinstance(row, Row):
            continue
        shown = _order_shown_by(time_of(row.fields))
        if shown:
            if order not in (None, shown):
                raise _both_orders_error(row.line)
            order = shown
        if order and row.line > line:
            break
    order = order or error.usual_order
    if not order:
        raise AmbiguousDate(f"line {line}: {error}") from None
    return order


def order_of_sample(
    rows: Iterator[Row | BadRow], max_rows: int, time_of: TimeOfRow, line: int, error: AmbiguousDate
) -> SampledOrder:
    """Search a file's first `max_rows` rows for whether its dates have the day or the month first.

    `line` is that of the first ambiguous date, which raised `error`. Unlike `order_of_file`, this
    does not raise if the rows leave the order open or show both, but returns the problem.
    """
    try:
        return SampledOrder(order_of_file(islice(rows, max_rows), time_of, line, error))
    except AmbiguousDate as failure:
        return SampledOrder("day-first", str(failure), is_final=next(rows, None) is None)


def refuse_other_order(row: Row | BadRow, time_of: TimeOfRow, order: DateOrder | None) -> None:
    """Raise `AmbiguousDate` if the row's date contradicts the `order` that its file has shown."""
    if isinstance(row, Row) and _order_shown_by(time_of(row.fields)) not in (None, order):
        raise _both_orders_error(row.line)


def _order_shown_by(value: object) -> DateOrder | None:
    """Return the only order in which a date such as 25/12/2020 can be read, or None."""
    if match := NUMERIC_DATE.search(str(value)):
        first, second = int(match[1]), int(match[3])
        if first <= 12 < second <= 31:
            return "month-first"
        if second <= 12 < first <= 31:
            return "day-first"
    return None


def _both_orders_error(line: int) -> AmbiguousDate:
    """Return the error for a file that has day-first dates as well as month-first ones."""
    return AmbiguousDate(
        f"line {line}: some dates have the day first, and some the month. {_SAY_WHICH}"
    )
