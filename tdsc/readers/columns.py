"""The columns that hold a post's text, time, id and author, and the options for reading a file.

Throughout this package, a `field` is one of those four, and `fields` are a row's values by column.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from zoneinfo import ZoneInfo

from tdsc.readers.ambiguous_dates import DateOrder
from tdsc.readers.dates import is_time
from tdsc.readers.formats.column_lookup import find_columns, first_value, has_column
from tdsc.readers.formats.lines import NOT_UTF8
from tdsc.readers.platforms.base import Field
from tdsc.readers.platforms.registry import columns_for, known_of

_PLAIN_COLUMNS: dict[Field, tuple[str, str]] = {
    "text": ("", "text tweet_text post_text raw_content content tweet body message post"),
    "time": (
        "",
        "created_at tweet_created_at created_utc timestamp datetime posted_at published_at "
        "created date tweet_created created_time creation_date post_date tweet_date time",
    ),
    "id": ("post_id", "id uri"),
    "author": (
        "author_id",
        "author user username user_screen_name screen_name handle user_name account "
        "user.screen_name user.username author.username author.handle",
    ),
}
"""For each field, the names that are tried before the platforms' own, and those tried after."""

_USUAL_COLUMNS: dict[str, tuple[str, ...]] = {
    field: (*before.split(), *columns_for(field), *after.split())
    for field, (before, after) in _PLAIN_COLUMNS.items()
}
FIELDS = tuple(_USUAL_COLUMNS)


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
    is_table: bool = False
    """Whether the file is CSV or a workbook."""
    rounded_ids: bool = False
    """Whether all the long numbers among the file's first ids look rounded."""
    rounded_authors: bool = False
    """Whether all the long numbers among the file's first authors look rounded."""
    cut_times: bool = False
    """Whether the file's first times look cut to the minute."""

    @property
    def column_flags(self) -> dict[str, str]:
        """Return each column that the user chose, with the flag that named it."""
        return {name: f"--{field}-column" for field, name in self.columns.items()}

    def has(self, field: str, fields: dict[str, Any]) -> bool:
        """Return whether the row has a text, time, id or author (the `field`), even if empty."""
        if self.platform_value(field, fields) is not None:
            return True
        return has_column(fields, self._columns_to_try(field, fields))

    def value(self, field: str, fields: dict[str, Any]) -> Any:
        """Return the row's text, time, id or author (the `field`), or None if it is empty.

        A value that the row's platform has worked out comes before one in a column.
        """
        from_platform = self.platform_value(field, fields)
        if from_platform is not None:
            return from_platform if str(from_platform).strip() else None
        return first_value(fields, self._columns_to_try(field, fields))

    def platform_value(self, field: str, fields: dict[str, Any]) -> Any:
        """Return the text, time, id or author (the `field`) as the row's platform worked it out.

        An example is a text that was extracted from HTML. Return None if the platform leaves the
        field to the columns. If the user chose an unusual column for the field and the row has it,
        that wins, and the result is None too.
        """
        value = getattr(known_of(fields), field)
        if value is None or not self.columns.get(field):
            return value
        chosen = self.columns[field]
        is_usual = bool(find_columns([chosen], _USUAL_COLUMNS[field]))
        return None if has_column(fields, (chosen,)) and not is_usual else value

    def column(self, field: str, fields: dict[str, Any]) -> str | None:
        """Return the column that gives the row's text, time, id or author (the `field`), or None.

        The name is as the file spells it.
        """
        for name in self._columns_to_try(field, fields):
            if first_value(fields, (name,)) is not None:
                spellings = find_columns(fields, [name])
                return spellings[0] if spellings else name  # user.id, say, is inside a column
        return None

    def is_header(self, cells: Sequence[str]) -> bool:
        """Return whether a table's row is its header.

        It is if it names columns for at least two of text, time, id and author, and no cell is a
        time. A post's row may hold values such as Post and User, but it holds a time too.
        """
        row = dict.fromkeys(cells)
        named = [field for field in FIELDS if find_columns(row, self._columns_to_try(field, row))]
        return len(named) > 1 and not any(map(is_time, row))

    def with_encoding_advice(self, cause: str) -> str:
        """Return the cause of a bad row, with advice on --encoding if the row did not decode."""
        if cause != NOT_UTF8:
            return cause
        if self.encoding:
            return f"not {self.encoding}; check --encoding"
        return "not UTF-8; name the encoding, as in --encoding cp1252 or --encoding utf-16"

    def no_column_message(self, field: str, effect: str = "") -> str:
        """Return the message that no column holds the text, time, id or author (the `field`).

        `effect` is a clause that says what comes of that.
        """
        wanted = f"column {self.columns[field]!r}" if field in self.columns else f"{field} column"
        return f"no {wanted}{effect}; name one with --{field}-column"

    def _columns_to_try(self, field: str, fields: dict[str, Any]) -> tuple[str, ...]:
        """Return the column names to try for this row's text, time, id or author, the best first.

        The user's column counts only where it exists, so that one folder can hold several formats.
        """
        if field in self.columns and has_column(fields, (self.columns[field],)):
            return (self.columns[field],)
        return _USUAL_COLUMNS[field]
