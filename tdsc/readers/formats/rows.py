"""The rows that every format's reader yields, and the hints that it takes from its caller."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

MAX_LINE_LENGTH = 16_000_000
"""The characters that one line or one JSON record may have."""
MAX_DEPTH = 100
"""The levels to which a JSON record may nest lists and objects."""

TOO_LONG = f"longer than the limit of {MAX_LINE_LENGTH:,} characters a record"
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"


class Row(NamedTuple):
    """One record of a file, with its values by column."""

    line: int
    """The line on which it starts, counted from 1."""
    fields: dict[str, Any]
    is_open: bool = False
    """Whether no line break follows it, so that its last field may be half written."""
    sheet: str = ""
    can_start: bool = False
    """Whether a reading can start at its line: the earlier rows stay, however the file grows."""


class BadRow(NamedTuple):
    """A place in a file that could not be read as a row."""

    line: int
    cause: str
    """The message for the user."""
    spoils_file: bool = False
    """Whether the rows that came before it cannot be trusted either."""
    sheet: str = ""


ReadMember = Callable[[str], Iterator[Row | BadRow]]
"""A function that returns the rows of an archive's file, given its name."""


class FormatHints(NamedTuple):
    """What a caller knows about a file's content that the file itself does not say."""

    is_header: Callable[[Sequence[str]], bool]
    """Says whether these cells are the header, so that a title above it can be passed over."""
    is_row: Callable[[dict[str, str]], bool] = lambda fields: False
    """Tells a row that a stray quote has swallowed from the second line of a text."""
    encoding: str | None = None
    """None stands for UTF-8."""
    is_long_list: Callable[[dict[str, Any], str], bool] = lambda before, key: False
    """Says whether a JSON object's value may be read an item at a time.

    It is given the object's plain values so far, and the key of that value.
    """
    rows_in_zip: Callable[[Sequence[str], ReadMember], Iterator[Row | BadRow] | None] = (
        lambda names, read: None
    )
    """Returns the rows of a zip that has files of these names, or None if it is not known."""
    start_line: int | None = None
    """The line before which rows may be passed over: 0, or that of a row which `can_start`.

    With None, no row is marked as such.
    """


def place(line: int, sheet: str = "") -> str:
    """Return where a row stands, for a message: "line 3", or "sheet May, line 3"."""
    return f"sheet {sheet}, line {line}" if sheet else f"line {line}"
