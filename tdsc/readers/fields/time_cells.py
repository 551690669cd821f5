"""The reading of one cell that may hold a row's time, with the columns that belong to it."""

from contextlib import suppress
from datetime import UTC, tzinfo
from typing import Any, NamedTuple

from tdsc.readers.ambiguous_dates import DATE_ORDERS, NUMERIC_DATE
from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import Moment, read_time
from tdsc.readers.fields.day_and_clock import join_day_and_clock
from tdsc.readers.formats.column_lookup import (
    ZONE_IN_A_NAME,
    Cell,
    filled_cells,
    first_text,
    first_value,
    has_column,
)
from tdsc.readers.ids import is_placeholder
from tdsc.readers.time_zones import ZoneColumn, is_named_by, split_zone_name, zone_named

_ZONE_COLUMNS = ("timezone", "tz")


class Reading(NamedTuple):
    """A cell, with the time that it gives or the error that reading it raised."""

    cell: Cell
    result: Moment | ValueError


def read_cell(cell: Cell, fields: dict[str, Any], options: ReadOptions) -> Reading:
    """Parse the time in a row's cell, together with the row's time of day and zone, if apart."""
    clock = _time_of_day_beside(cell, fields)
    value = cell.value
    if clock:
        # Beside a `date` and its `time`, another column's midnight is a real one.
        has_other_date = first_value(fields, ("date",)) not in (None, cell.value)
        value = join_day_and_clock(value, clock.value, midnight_is_day=not has_other_date)
    try:
        moment = read_time(
            value, options.date_order, options.timezone, _zone(value, fields, options)
        )
    except ValueError as error:
        return Reading(cell._replace(value=value), error)
    if moment.lacks_zone:
        zone = _zone_in_name(cell.column)
        if clock and value is not cell.value:
            zone = _zone_in_name(clock.column) or zone
        moment = moment.in_zone(zone) if zone else moment
    return Reading(cell, moment)


def possible_moments(reading: Reading, options: ReadOptions) -> list[Moment]:
    """Return the time that a cell gives or, if its date or zone is unclear, each that it may."""
    if isinstance(reading.result, Moment):
        return [reading.result]
    clock, _ = split_zone_name(reading.cell.value)
    moments = []
    for order in [options.date_order] if options.date_order else DATE_ORDERS:
        with suppress(ValueError):
            moments.append(read_time(clock, order, options.timezone))
    return moments


def date_in_numbers(fields: dict[str, Any], options: ReadOptions) -> object:
    """Return the row's first time with a date such as 03/04/2020, unparsed, or None."""
    values = (cell.value for cell in options.candidates("time", fields).cells)
    return next((value for value in values if NUMERIC_DATE.search(str(value))), None)


def _time_of_day_beside(cell: Cell, fields: dict[str, Any]) -> Cell | None:
    """Return another cell of the row that may have the time of day for this one's date, or None.

    Its column is `time`, or is named as the cell's is: `post_time` beside `post_date`.
    """
    for clock in filled_cells(fields, (cell.name.lower().replace("date", "time"), "time")):
        if clock.column != cell.column:
            return clock
    return None


def has_zone_column(fields: dict[str, Any]) -> bool:
    """Return whether the row has a column for the zone of its time."""
    return has_column(fields, _ZONE_COLUMNS)


def _zone(value: object, fields: dict[str, Any], options: ReadOptions) -> ZoneColumn | None:
    """Return what the row's `timezone` or `tz` column says, or None if it has no such value.

    --input-timezone stands in for that column where the time ends in letters that may mean it.
    """
    zone = first_text(fields, *_ZONE_COLUMNS)
    if zone and not is_placeholder(zone):
        return ZoneColumn(zone.strip())
    if options.input_timezone and is_named_by(options.input_timezone, split_zone_name(value)[1]):
        return ZoneColumn(options.input_timezone)
    return None


def _zone_in_name(column: str) -> tzinfo | None:
    """Return the zone that a column's name gives, as `created_utc` and "Date (EST)" do, or None."""
    if "utc" in column.lower():
        return UTC
    in_brackets = ZONE_IN_A_NAME.search(column)
    return zone_named(in_brackets[1]) if in_brackets else None
