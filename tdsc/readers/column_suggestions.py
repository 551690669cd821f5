"""Suggests a column for a field that no usual name gives. The user decides; no run acts on it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any

from tdsc.readers.dates import is_time
from tdsc.readers.platforms import KNOWN
from tdsc.readers.text_repair import is_nested

ROWS_COMPARED, DEEPEST_COLUMN = 50, 3
_LIKE_AN_AUTHOR = re.compile(r"author|user|handle|account|screen|sender|poster|from|who|by$|name")
_NOT_THE_AUTHOR = re.compile(r"reply|retweet|quot|mention|file|location|timezone|type|agent")
_LIKE_A_TIME = re.compile(r"date|time|creat|post|publish|sent|when|day|at$")
_NOT_THE_POSTS_TIME = re.compile(r"user|author|account|updat|collect")


def values_by_column(rows: Sequence[dict[str, Any]]) -> dict[str, list[str]]:
    """The filled values in the first rows. `a.b` is b inside a."""
    columns = defaultdict(list)
    for fields in rows[:ROWS_COMPARED]:
        for name, value in _leaves(fields):
            columns[name].append(value)
    return columns


def suggest_column(field: str, columns: dict[str, list[str]]) -> str | None:
    """Of columns that fit alike, the first."""
    plain = {name: values for name, values in columns.items() if not any(map(is_nested, values))}
    fits = {name: _FIT[field](name.lower(), values) for name, values in plain.items()}
    return max((name for name in fits if fits[name]), key=fits.__getitem__, default=None)


def _leaves(fields: dict[str, Any], outer: str = "") -> Iterator[tuple[str, str]]:
    for name, value in fields.items():
        if isinstance(value, dict) and outer.count(".") < DEEPEST_COLUMN:
            yield from _leaves(value, f"{outer}{name}.")
        elif name and name != KNOWN and not isinstance(value, dict | list | bool | None):
            text = str(value).strip()
            if text:
                yield outer + name, text


def _as_text(name: str, values: list[str]) -> float:
    """Words that differ from row to row, as a profile's do not."""
    words = fmean(len(re.findall(r"[^\W\d]{2,}(?=\s)", value[:1_000])) for value in values)
    return words * len(set(values)) if words >= 1 and not _as_time(name, values) else 0


def _as_time(name: str, values: list[str]) -> float:
    """A number may be anything, so it needs the name of a time. An account has dates too."""
    is_named = bool(_LIKE_A_TIME.search(name))
    if fmean(is_time(x) and (is_named or not x.isdigit()) for x in values) <= 0.5:
        return 0
    fit = 2 if is_named else 1
    return fit if _NOT_THE_POSTS_TIME.search(name) else fit + 2


def _as_author(name: str, values: list[str]) -> float:
    is_short = fmean(value.count(" ") for value in values) < 3
    is_count = all(value.isdigit() for value in values) and not name.endswith("id")
    is_named = _LIKE_AN_AUTHOR.search(name) and not _NOT_THE_AUTHOR.search(name)
    is_constant = len(values) > 1 and len(set(values)) == 1
    if not (is_named and is_short) or is_count or is_constant or _as_time(name, values):
        return 0
    return 1 + bool(re.search("author|user", name)) + bool(re.search("(id|name)$", name))


_FIT: dict[str, Callable[[str, list[str]], float]] = {
    "text": _as_text,
    "time": _as_time,
    "author": _as_author,
}
