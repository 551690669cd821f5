"""The options for reading a file, and the columns that may hold a post's text, time, id and author.

Throughout this package, a `field` is one of those four, and `fields` are a row's values by column.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from tdsc.readers.ambiguous_dates import DateOrder
from tdsc.readers.dates import is_time
from tdsc.readers.formats.column_lookup import Cell, filled_cells, find_columns, has_column
from tdsc.readers.formats.lines import NOT_UTF8
from tdsc.readers.known_columns import FIELDS, KNOWN_NAMES, names_to_try
from tdsc.readers.platforms.registry import KNOWN, NOTHING_KNOWN, known_of
from tdsc.readers.tools import Tool, recognise_tool


class Candidates(NamedTuple):
    """The filled cells of a row that may hold its text, time, id or author, the likeliest first."""

    cells: list[Cell]
    plain_names: tuple[str, ...] = ()
    """The names that do not by themselves make a cell the right one."""

    def may_compete(self, cell: Cell) -> bool:
        """Return whether a later cell with another value puts this one in doubt."""
        return cell.name in self.plain_names


@dataclass(frozen=True)
class ReadOptions:
    """How to read the rows of a file: the user's choices, and what its first rows have shown."""

    columns: dict[str, str] = field(default_factory=dict)
    """The column that the user chose for text, time, id or author."""
    timezone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))
    """The zone in which a post's day is counted."""
    keep_columns: tuple[str, ...] = ()
    date_order: DateOrder | None = None
    languages: tuple[str, ...] = ()
    """The languages whose posts are kept. With none, all are."""
    encoding: str | None = None
    input_timezone: str | None = None
    """The name of the zone of a time that is written with none. None stands for UTC."""
    day: date | None = None
    """The day of the posts of a file that has no times."""
    private_groups: bool = False
    """Whether the private groups in an account's export are read."""
    is_table: bool = False
    """Whether the file is CSV or a workbook."""
    rounded_ids: bool = False
    """Whether all the long numbers among the file's first ids look rounded."""
    rounded_authors: bool = False
    """Whether all the long numbers among the file's first authors look rounded."""
    cut_times: bool = False
    """Whether the file's first times look cut to the minute."""
    has_only_midnights: bool = False
    """Whether all the file's times are midnight, and so stand for days."""

    @property
    def column_flags(self) -> dict[str, str]:
        """Return each column that the user chose, with the flag that named it."""
        return {name: f"--{field}-column" for field, name in self.columns.items()}

    def candidates(self, field: str, fields: dict[str, Any]) -> Candidates:
        """Return the row's cells that may hold its text, time, id or author (the `field`).

        They come from the first of these that applies: the column that the user chose, a value that
        the row's tool or platform has worked out, the tool's columns, and the known names.
        """
        if self.columns or fields.get(KNOWN) is not NOTHING_KNOWN:
            worked_out = self.worked_out_value(field, fields)
            if worked_out is not None:
                is_filled = str(worked_out).strip()
                return Candidates([Cell(KNOWN, KNOWN, worked_out)] if is_filled else [])
            named = self._named_columns(field, fields)
            if named is not None:
                return Candidates(filled_cells(fields, named))
        names, competing = names_to_try(field, fields)
        return Candidates(filled_cells(fields, names), competing)

    def has(self, field: str, fields: dict[str, Any]) -> bool:
        """Return whether the row has a text, time, id or author (the `field`), even if empty."""
        if self.worked_out_value(field, fields) is not None:
            return True
        return has_column(
            fields, self._named_columns(field, fields) or names_to_try(field, fields).names
        )

    def worked_out_value(self, field: str, fields: dict[str, Any]) -> Any:
        """Return the text, time, id or author (the `field`) as a tool or platform worked it out.

        An example is a text that was extracted from HTML. Return None if the field is left to the
        columns. A column that the user chose wins if the row has it, and the result is None too,
        unless it is a usual one that a platform has to work on.
        """
        known = known_of(fields)
        value = getattr(known, field)
        chosen = self.columns.get(field)
        if value is None or not chosen or not has_column(fields, (chosen,)):
            return value
        is_by_entry = known.tool is not None and getattr(known.tool, field) is not None
        is_usual = bool(find_columns([chosen], KNOWN_NAMES[field].usual))
        return value if is_usual and not is_by_entry else None

    def is_header(self, cells: Sequence[str]) -> bool:
        """Return whether a table's row is its header.

        It is if it is a known tool's, or names columns for at least two of text, time, id and
        author, and no cell is a time. A post's row may hold values such as Post and User, but it
        holds a time too.
        """
        row = {cell: cell for cell in cells}
        named = [field for field in FIELDS if self.has(field, row)]
        return (len(named) > 1 or recognise_tool(row) is not None) and not any(map(is_time, row))

    def with_encoding_advice(self, cause: str) -> str:
        """Return the cause of a bad row, with advice on --encoding if the row did not decode."""
        if cause != NOT_UTF8:
            return cause
        if self.encoding:
            return f"not {self.encoding}; check --encoding"
        return "not UTF-8; name the encoding, as in --encoding cp1252"

    def no_column_message(self, field: str, effect: str = "") -> str:
        """Return the message that no column holds the text, time, id or author (the `field`).

        `effect` is a clause that says what comes of that.
        """
        wanted = f"column {self.columns[field]!r}" if field in self.columns else f"{field} column"
        or_a_day = ", or give the posts' day with --date" if field == "time" else ""
        return f"no {wanted}{effect}; name one with --{field}-column{or_a_day}"

    def _named_columns(self, field: str, fields: dict[str, Any]) -> tuple[str, ...] | None:
        """Return the columns that the user or the row's tool names for a field, or None.

        They count only where they exist, so that one folder can hold several formats.
        """
        if field in self.columns and has_column(fields, (self.columns[field],)):
            return (self.columns[field],)
        names: tuple[str, ...] | None = getattr(tool_of(fields), field, None)
        return None if names and not has_column(fields, names) else names


def tool_of(fields: dict[str, Any]) -> Tool | None:
    """Return the tool whose export the row is from, or None if it is no known one."""
    return known_of(fields).tool if KNOWN in fields else recognise_tool(fields)
