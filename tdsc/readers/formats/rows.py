"""The rows that every file format yields, and the look-up of a column by name."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

MAX_LINE_LENGTH = 16_000_000
MAX_DEPTH = 100
TOO_LONG = f"longer than the limit of {MAX_LINE_LENGTH:,} characters a record"
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"


class Row(NamedTuple):
    """A row `is_open` if no line break follows it, so that its last field may be half written."""

    line: int
    fields: dict[str, Any]
    is_open: bool = False
    sheet: str = ""


class BadRow(NamedTuple):
    """Where a fault `spoils_file`, the rows that came before it cannot be trusted either."""

    line: int
    cause: str
    spoils_file: bool = False
    sheet: str = ""


ReadMember = Callable[[str], Iterator[Row | BadRow]]


class TableShape(NamedTuple):
    """What a caller knows of its table, and the file does not say.

    `is_header` lets a title above the header be passed over. `is_row` tells a row that a stray
    quote has swallowed from the second line of a text. An `encoding` of None is UTF-8.
    `is_long_list` is given a JSON object's first plain values and its next key, and says whether
    what follows may be read an item at a time. `rows_in_zip` is given the names in a zip.
    """

    is_header: Callable[[Sequence[str]], bool]
    is_row: Callable[[dict[str, str]], bool] = lambda fields: False
    encoding: str | None = None
    is_long_list: Callable[[dict[str, Any], str], bool] = lambda before, key: False
    rows_in_zip: Callable[[Sequence[str], ReadMember], Iterator[Row | BadRow] | None] = (
        lambda names, read: None
    )


def place(line: int, sheet: str = "") -> str:
    return f"sheet {sheet}, line {line}" if sheet else f"line {line}"


def find_columns(columns: Iterable[str], names: Sequence[str]) -> tuple[str, ...]:
    """The columns that have one of `names`, in that order. "Tweet Id" has the name tweet_id."""
    return _find_columns(tuple(columns), tuple(names))


@lru_cache(maxsize=1024)
def _find_columns(columns: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    index = _by_name(columns)
    return tuple(column for name in names for column in _named(index, name))


@lru_cache(maxsize=1024)
def _by_name(columns: tuple[str, ...]) -> dict[str, list[str]]:
    """A dump's records have their keys in many sets and orders, so a new set must cost little."""
    index: dict[str, list[str]] = {}
    for column in columns:
        index.setdefault(_fold(column), []).append(column)
    return index


def _named(index: dict[str, list[str]], name: str) -> Sequence[str]:
    """The exact spelling first."""
    return sorted(found, key=name.__ne__) if (found := index.get(_fold(name))) else ()


@lru_cache(maxsize=4096)
def _fold(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def first_value(fields: dict[str, Any], names: Sequence[str]) -> Any:
    """The first filled value among the columns that have one of `names`, or None."""
    for column, inside in _routes(tuple(fields), tuple(names)):
        value = fields[column]
        if inside:
            value = first_value(value, inside) if isinstance(value, dict) else None
        if value is not None and value == value and (not isinstance(value, str) or value.strip()):
            return value
    return None


def first_text(fields: dict[str, Any], *names: str) -> str:
    """The `first_value` as a string, which is empty for none, a list or an object."""
    value = first_value(fields, names)
    if isinstance(value, float) and value.is_integer() and value < 1e15:  # as pandas writes 12
        return str(int(value))
    return "" if value is None or isinstance(value, dict | list) else str(value)


@lru_cache(maxsize=4096)
def _routes(columns: tuple[str, ...], names: tuple[str, ...]) -> list[tuple[str, tuple[str, ...]]]:
    """`user.id` is a column of that name, or the `id` inside the object `user`."""
    index, routes = _by_name(columns), list[tuple[str, tuple[str, ...]]]()
    for name in names:
        routes += [(column, ()) for column in _named(index, name)]
        outer, _, inner = name.partition(".")
        if inner:
            routes += [(column, (inner,)) for column in _named(index, outer)]
    return routes


def has_column(fields: dict[str, Any], names: Sequence[str]) -> bool:
    return any(
        not inside or (isinstance(fields[column], dict) and has_column(fields[column], inside))
        for column, inside in _routes(tuple(fields), tuple(names))
    )
