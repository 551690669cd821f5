"""The look-up of a row's values by column name, whatever its case, spaces, dashes or underscores.

So "Tweet Id" has the name tweet_id. `user.id` names a column of that name, or the `id` inside the
object `user`, also if a table has that object as text.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from tdsc.readers.formats.objects_as_text import as_object
from tdsc.text import without_surrogates

ZONE_IN_A_NAME = re.compile(r"\((UTC|utc|[A-Z]{1,4}T)\)\s*$")


class Cell(NamedTuple):
    """A row's value, with the name under which it was looked up and the file's own spelling."""

    name: str
    column: str
    value: Any


def find_columns(columns: Iterable[str], names: Sequence[str]) -> tuple[str, ...]:
    """Return the columns that have one of `names`, in the order of `names`.

    "Tweet Id" has the name tweet_id. Nested objects are not searched.
    """
    return _find_columns(tuple(columns), tuple(names))


def filled_cells(fields: dict[str, Any], names: Sequence[str]) -> list[Cell]:
    """Return the row's values under `names`, in that order, that are not null, NaN or blank."""
    cells = []
    for name, column, inner_names in _places_to_look(tuple(fields), tuple(names)):
        value = _filled(fields[column], inner_names)
        if value is not None:
            cells.append(Cell(name, name if inner_names else column, value))
    return cells


def first_value(fields: dict[str, Any], names: Sequence[str]) -> Any:
    """Return the row's first value under one of `names` that is not null, NaN or blank, or None."""
    for _, column, inner_names in _places_to_look(tuple(fields), tuple(names)):
        value = _filled(fields[column], inner_names)
        if value is not None:
            return value
    return None


def first_text(fields: dict[str, Any], *names: str) -> str:
    """Return the row's first non-blank value under one of `names`, as a string.

    The string is empty if there is no such value, or if it is a list or an object.
    """
    value = first_value(fields, names)
    if isinstance(value, float) and value.is_integer() and value < 1e15:  # pandas writes 12 as 12.0
        return str(int(value))
    return "" if value is None or isinstance(value, (dict, list)) else str(value)


def has_column(fields: dict[str, Any], names: Sequence[str]) -> bool:
    """Return whether the row has a column, or a nested key, with one of `names`, even if empty."""
    for _, column, inner_names in _places_to_look(tuple(fields), tuple(names)):
        if not inner_names:
            return True
        parts = _parts_of(fields[column])
        if parts and has_column(parts, inner_names):
            return True
    return False


def may_have_column(columns: tuple[str, ...], name: str) -> bool:
    """Return whether a column has this name, or its start, as `user` has that of `user.id`."""
    index = _columns_by_normal_name(columns)
    return _normalise(name) in index or _normalise(name.partition(".")[0]) in index


def as_string(value: object) -> str | None:
    """Return a value as a string that a store can hold. Lists, objects and booleans become JSON."""
    if value is None:
        return None
    if isinstance(value, (dict, list, bool)):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return without_surrogates(str(value).strip())


def _filled(value: Any, inner_names: tuple[str, ...]) -> Any:
    """Return a column's value, or the one inside it under `inner_names`, unless it is blank."""
    if inner_names:
        parts = _parts_of(value)
        return first_value(parts, inner_names) if parts else None
    if isinstance(value, str):
        return value if value and not value.isspace() else None
    return value if value == value else None  # only NaN differs from itself


def _parts_of(value: object) -> dict[str, Any]:
    """Return the values inside an object by key, or inside a list by position, or else none."""
    inner = as_object(value)
    if isinstance(inner, str):
        return {}
    if isinstance(inner, list):
        return {str(position): item for position, item in enumerate(inner)}
    return inner if isinstance(inner, dict) else {}


@lru_cache(maxsize=1024)
def _find_columns(columns: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the columns that have one of `names`. It takes tuples, so that it can be cached."""
    index = _columns_by_normal_name(columns)
    return tuple(column for name in names for column in _columns_named(index, name))


@lru_cache(maxsize=4096)
def _places_to_look(
    columns: tuple[str, ...], names: tuple[str, ...]
) -> list[tuple[str, str, tuple[str, ...]]]:
    """Return each of `names` with a column that may hold it, and any name to look for inside that.

    For `user.id` the columns are `user.id` itself and `user`, with `id` inside, where they exist.
    """
    index = _columns_by_normal_name(columns)
    places: list[tuple[str, str, tuple[str, ...]]] = []
    for name in names:
        places += [(name, column, ()) for column in _columns_named(index, name)]
        outer, _, inner = name.partition(".")
        if inner:
            places += [(name, column, (inner,)) for column in _columns_named(index, outer)]
    return places


@lru_cache(maxsize=1024)
def _columns_by_normal_name(columns: tuple[str, ...]) -> dict[str, list[str]]:
    """Return an index from each normalised name to the columns that have it.

    A dump's records have their keys in many sets and orders, so a new set must cost little.
    """
    index: dict[str, list[str]] = {}
    for column in columns:
        index.setdefault(_normalise(column), []).append(column)
    return index


def _columns_named(index: dict[str, list[str]], name: str) -> Sequence[str]:
    """Return the columns in the index that have this name, the exact spelling first."""
    columns = index.get(_normalise(name))
    return sorted(columns, key=lambda column: column != name) if columns else ()


@lru_cache(maxsize=4096)
def _normalise(name: str) -> str:
    """Return a column's name in lower case, with no spaces, underscores or dashes.

    A slash becomes a dot, as Apify's tables write user/id for user.id. A zone in brackets, as in
    "Date (UTC)", is left out.
    """
    return re.sub(r"[\s_-]", "", ZONE_IN_A_NAME.sub("", name)).replace("/", ".").casefold()
