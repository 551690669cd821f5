"""Reads texts from a pandas, Polars or Arrow table, and gives back its rows with their mentions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from tdsc.errors import InputError
from tdsc.readers.formats.rows import find_columns
from tdsc.records import MentionRow
from tdsc.store.staging import MENTION_FIELDS

_LIBRARIES = ("pandas", "polars", "pyarrow")


def is_table(value: object) -> bool:
    return hasattr(value, "columns") or hasattr(value, "collect_schema")


def names_of(frame: Any) -> list[Any]:
    if _library(frame) not in _LIBRARIES or not (hasattr(frame, "shape") and is_table(frame)):
        raise InputError(
            "score takes a pandas or Polars DataFrame or an Arrow table, not "
            f"{type(frame).__name__}. For a list of texts, call predict."
        )
    return list(frame.column_names if _library(frame) == "pyarrow" else frame.columns)


def values_of(frame: Any, name: str) -> list[Any] | None:
    """The column of that name, in any case, with None for what is missing."""
    names = names_of(frame)
    found = (
        [name]
        if name in names
        else find_columns([x for x in names if isinstance(x, str)], [str(name)])
    )
    if not found:
        return None
    if names.count(found[0]) > 1:
        raise InputError(f"{found[0]}: the table has two such columns. Rename one.")
    column = frame[found[0]]
    if _library(frame) == "pandas":
        return column.astype(object).where(column.notna(), None).tolist()
    return column.to_list() if _library(frame) == "polars" else column.to_pylist()


def with_mentions(frame: Any, mentions: Sequence[Sequence[MentionRow]]) -> Any:
    """Each row once for each of its mentions. A column in the way gets `kept_` before its name."""
    rows = np.arange(len(mentions)).repeat([len(own) for own in mentions])
    found = pa.table(pa.array([x for own in mentions for x in own], pa.struct(MENTION_FIELDS)))
    taken = {*names_of(frame), *found.column_names}
    names = [_free(name, taken) if name in found.column_names else name for name in names_of(frame)]
    if _library(frame) == "pandas":
        added = {name: found[name].to_numpy() for name in found.column_names}
        return frame.take(rows).set_axis(names, axis=1).assign(**added)
    if _library(frame) == "polars":
        return (
            frame[rows]
            .rename(dict(zip(frame.columns, names, strict=True)))
            .hstack(type(frame)(found))
        )
    return pa.table(
        [*_without_views(pa.table(frame)).take(rows).columns, *found.columns],
        [*names, *found.column_names],
    )


def _without_views(table: pa.Table) -> pa.Table:
    """Arrow cannot take rows of a `string_view`, which Polars may hand it."""
    fields = (
        x.with_type(pa.large_string()) if x.type == pa.string_view() else x for x in table.schema
    )
    return table.cast(pa.schema(fields))


def _free(name: str, taken: set[Any]) -> str:
    return _free(f"kept_{name}", taken) if name in taken else name


def _library(frame: object) -> str:
    """Also for a subclass, such as a GeoDataFrame."""
    modules = (kind.__module__.partition(".")[0] for kind in type(frame).__mro__)
    return next((name for name in modules if name in _LIBRARIES), "")
