"""Where each field of a post stands, in plain files and in the platforms' exports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from zoneinfo import ZoneInfo

from tdsc.readers.dates import DateOrder, is_time
from tdsc.readers.formats.lines import NOT_UTF8
from tdsc.readers.formats.rows import find_columns, first_value, has_column
from tdsc.readers.platforms import Field, columns_for, known_of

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
"""For each field, the columns that come before the platforms' own, and those that come after."""

_USUAL_COLUMNS: dict[str, tuple[str, ...]] = {
    field: (*before.split(), *columns_for(field), *after.split())
    for field, (before, after) in _PLAIN_COLUMNS.items()
}
FIELDS = tuple(_USUAL_COLUMNS)


@dataclass(frozen=True)
class ReadOptions:
    """How to read rows. `columns` has the user's own choice for text, time, id or author.

    The rest is about one file. It `is_table` if it is CSV or a workbook. `rounded_ids` and
    `rounded_authors` say that all of its long numbers there look rounded, and `cut_times` that its
    times look cut to the minute.
    """

    columns: dict[str, str] = field(default_factory=dict)
    timezone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))
    keep_columns: tuple[str, ...] = ()
    date_order: DateOrder | None = None
    languages: tuple[str, ...] = ()
    encoding: str | None = None
    is_table: bool = False
    rounded_ids: bool = False
    rounded_authors: bool = False
    cut_times: bool = False

    @property
    def column_flags(self) -> dict[str, str]:
        """The flag that named each chosen column."""
        return {name: f"--{field}-column" for field, name in self.columns.items()}

    def names(self, field: str, fields: dict[str, Any]) -> tuple[str, ...]:
        """A chosen column counts where it exists, so one folder can hold several formats."""
        if field in self.columns and has_column(fields, chosen := (self.columns[field],)):
            return chosen
        return _USUAL_COLUMNS[field]

    def has(self, field: str, fields: dict[str, Any]) -> bool:
        return self.known(field, fields) is not None or has_column(
            fields, self.names(field, fields)
        )

    def value(self, field: str, fields: dict[str, Any]) -> Any:
        if (known := self.known(field, fields)) is not None:
            return known if str(known).strip() else None
        return first_value(fields, self.names(field, fields))

    def known(self, field: str, fields: dict[str, Any]) -> Any:
        """What the post's platform makes of a field, unless the user chose an unusual column."""
        known = getattr(known_of(fields), field)
        if known is not None and (chosen := self.columns.get(field)):
            is_usual = find_columns([chosen], _USUAL_COLUMNS[field])
            return None if has_column(fields, (chosen,)) and not is_usual else known
        return known

    def column(self, field: str, fields: dict[str, Any]) -> str | None:
        """The name of the column that gives a field's value, as the file spells it."""
        filled = (x for x in self.names(field, fields) if first_value(fields, (x,)) is not None)
        if (name := next(filled, None)) is None:
            return None
        spellings = find_columns(fields, [name])
        return spellings[0] if spellings else name  # such as user.id, which is inside a column

    def is_header(self, cells: Sequence[str]) -> bool:
        """A post's row may hold values such as Post and User, but it holds a time too."""
        row = dict.fromkeys(cells)
        named = [name for name in FIELDS if find_columns(row, self.names(name, row))]
        return len(named) > 1 and not any(map(is_time, row))

    def with_remedy(self, cause: str) -> str:
        """A format's cause, with the flag that mends it."""
        if cause != NOT_UTF8:
            return cause
        if self.encoding:
            return f"not {self.encoding}; check --encoding"
        return "not UTF-8; name the encoding, as in --encoding cp1252 or --encoding utf-16"

    def no_column(self, field: str, effect: str = "") -> str:
        wanted = f"column {self.columns[field]!r}" if field in self.columns else f"{field} column"
        return f"no {wanted}{effect}; name one with --{field}-column"
