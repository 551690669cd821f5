"""Refuses input that a wrong or missing flag would make useless, before any time is spent on it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from tdsc.errors import RecordsRefused
from tdsc.readers.dates import AmbiguousDate
from tdsc.readers.fields import Skipped
from tdsc.readers.formats.rows import Row, has_column
from tdsc.readers.inspection import FILES_INSPECTED, inspect_sources
from tdsc.readers.platforms import KNOWN
from tdsc.readers.sources import (
    GONE_OR_CLOSED,
    ROWS_SEARCHED,
    ParsedRow,
    Source,
    read_records,
    rows_of,
)

ROWS_CHECKED, FILES_NAMED = 200, 3


def refuse(*faults: str | None) -> None:
    """With one message for all of them, if there are any."""
    if any(faults):
        raise RecordsRefused(" ".join(filter(None, faults)))


def without_posts(sources: Sequence[Source]) -> str | None:
    """All that is wrong, if every file that has records would be set aside."""
    useless = []
    for source in sources:
        if (has_posts := _has_posts(source)) is False:
            useless.append(source)
        elif has_posts:
            return None
    alike: dict[str, str] = {}
    for found in inspect_sources(useless[:FILES_INSPECTED]):
        sentences = found.problems[:1] + [x[0].upper() + x[1:] for x in found.problems[1:]]
        message = ". ".join(sentences) + "."
        if any("-column" in flag for flag in found.flags):
            message += f" Try {' '.join(found.flags)}"
        alike.setdefault(message, found.file)
    return " ".join(f"{file}: {x}" for x, file in islice(alike.items(), FILES_NAMED)) or None


def unknown_columns(sources: Sequence[Source], flags: dict[str, str]) -> str | None:
    """About the columns that no file has. `flags` gives the flag that named each column."""
    missing, seen = dict(flags), dict[str, None]()
    for source in sources:
        if not missing:
            break
        with suppress(*GONE_OR_CLOSED):
            for row in islice(rows_of(source), ROWS_CHECKED):
                if isinstance(row, Row):
                    seen |= dict.fromkeys(name for name in row.fields if name != KNOWN)
                    missing = {c: f for c, f in missing.items() if not has_column(row.fields, [c])}
    if not (seen and missing):
        return None
    return (
        f"The input has no column {' or '.join(map(repr, missing))} among {', '.join(seen)}. "
        f"Check {' and '.join(dict.fromkeys(missing.values()))}."
    )


def _has_posts(source: Source) -> bool | None:
    """Whether any of the first records is sound. None for a file that has none."""
    has_posts = None
    try:
        with source.file.path.open() as file:
            records = (x for x in read_records(source, file) if isinstance(x, ParsedRow))
            for _, result in islice(records, ROWS_SEARCHED):
                if has_posts := not (isinstance(result, Skipped) and result.cause):
                    break
    except (AmbiguousDate, *GONE_OR_CLOSED):
        return False
    return has_posts
