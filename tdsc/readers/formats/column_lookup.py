"""The look-up of a row's values by column name, whatever its case, spaces, dashes or underscores.

So "Tweet Id" has the name tweet_id. `user.id` names a column of that name, or the `id` inside the
object `user`.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any


def find_columns(columns: Iterable[str], names: Sequence[str]) -> tuple[str, ...]:
    """Return the columns that have one of `names`, in the order of `names`.

    "Tweet Id" has the name tweet_id. Nested objects are not searched.
    """
    return _find_columns(tuple(columns), tuple(names))


def first_value(fields: dict[str, Any], names: Sequence[str]) -> Any:
    """Return the row's first value under one of `names` that is not null, NaN or blank, or None."""
    for column, inner_names in _places_to_look(tuple(fields), tuple(names)):
        value = fields[column]
        if inner_names:
            value = first_value(value, inner_names) if isinstance(value, dict) else None
        if value is None or value != value:  # only NaN differs from itself
            continue
        if not isinstance(value, str) or value.strip():
            return value
    return None


def first_text(fields: dict[str, Any], *names: str) -> str:
    """Return the row's first non-blank value under one of `names`, as a string.

    The string is empty if there is no such value, or if it is a list or an object.
    """
    value = first_value(fields, names)
    if isinstance(value, float) and value.is_integer() and value < 1e15:  # pandas writes 12 as 12.0
        return str(int(value))
    return "" if value is None or isinstance(value, dict | list) else str(value)


def has_column(fields: dict[str, Any], names: Sequence[str]) -> bool:
    """Return whether the row has a column, or a nested key, with one of `names`, even if empty."""
    for column, inner_names in _places_to_look(tuple(fields), tuple(names)):
        if not inner_names:
            return True
        if isinstance(fields[column], dict) and has_column(fields[column], inner_names):
            return True
    return False


@lru_cache(maxsize=1024)
def _find_columns(columns: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the columns that have one of `names`. It takes tuples, so that it can be cached."""
    index = _columns_by_normal_name(columns)
    return tuple(column for name in names for column in _columns_named(index, name))


@lru_cache(maxsize=4096)
def _places_to_look(
    columns: tuple[str, ...], names: tuple[str, ...]
) -> list[tuple[str, tuple[str, ...]]]:
    """Return each column that may hold one of `names`, with the name to look for inside it, if any.

    For `user.id` these are ("user.id", ()) and ("user", ("id",)), where those columns exist.
    """
    index = _columns_by_normal_name(columns)
    places: list[tuple[str, tuple[str, ...]]] = []
    for name in names:
        places += [(column, ()) for column in _columns_named(index, name)]
        outer, _, inner = name.partition(".")
        if inner:
            places += [(column, (inner,)) for column in _columns_named(index, outer)]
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
    """Return a column's name in lower case, with no spaces, underscores or dashes."""
    return re.sub(r"[\s_-]", "", name).casefold()
