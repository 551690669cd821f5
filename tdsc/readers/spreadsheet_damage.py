"""Detection, from a file's first rows, of ids that were rounded and times that lost seconds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from tdsc.readers.ambiguous_dates import DateOrder
from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import Moment
from tdsc.readers.formats.detection import FORMAT_BY_SUFFIX, format_suffix
from tdsc.readers.formats.rows import BadRow, Row
from tdsc.readers.ids import exact_id
from tdsc.readers.rounded_ids import all_look_rounded
from tdsc.readers.row_to_post import author_as_given, id_as_given, moment_of
from tdsc.readers.source_file import Source
from tdsc.readers.unpack_pages import Notice

ROWS_CHECKED_FOR_DAMAGE = 20
"""One whole id may look rounded by chance, but hardly all the ids in so many rows."""


def options_for_file(source: Source, rows: Sequence[Row | BadRow | Notice]) -> ReadOptions:
    """Return the options for reading a file, with what its first `rows` show filled in.

    That is whether its ids or its authors' numbers look rounded, and whether its times look cut to
    the minute. Its suffix shows whether it is CSV or a workbook.
    """
    options = source.options
    records = [row.fields for row in rows[:ROWS_CHECKED_FOR_DAMAGE] if isinstance(row, Row)]
    authors = (author_as_given(fields, options) for fields in records)
    is_table = FORMAT_BY_SUFFIX.get(format_suffix(source.name)) in ("CSV", "Excel")
    return replace(
        options,
        is_table=is_table,
        rounded_ids=_have_rounded_ids(records, options, is_table),
        rounded_authors=all_look_rounded(authors, by_spreadsheet=True),
        cut_times=is_table and _have_times_cut_to_the_minute(records, options),
    )


def _have_rounded_ids(records: list[dict[str, Any]], options: ReadOptions, is_table: bool) -> bool:
    """Return whether any records have ids of 17 to 20 digits, and all those ids look rounded."""
    ids = [exact_id(id_as_given(fields, options)) or "" for fields in records]
    if is_table or not all(isinstance(options.value("id", fields), str) for fields in records):
        return all_look_rounded(ids)
    # Ids that are typed as text lose no digits, unless a spreadsheet had them before.
    return len(ids) > 1 and all_look_rounded(ids, by_spreadsheet=True)


def _have_times_cut_to_the_minute(records: list[dict[str, Any]], options: ReadOptions) -> bool:
    """Return whether all the records' times may have lost their seconds, even if 00 is written."""
    with_each_order = [replace(options, date_order=order) for order in get_args(DateOrder)]
    moments = (moment_of(fields, ordered) for fields in records for ordered in with_each_order)
    return all(moment.may_be_cut for moment in moments if isinstance(moment, Moment))
