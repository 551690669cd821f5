"""Finds out whether a CSV's last line was half written when it was read.

Many a whole file ends with no line break, so such a line counts as a post. It proves to be a cut
one when the same file, or a longer copy, has a line there that goes on from it.
"""

import json
from contextlib import suppress

from tdsc.readers.dates import AmbiguousDate
from tdsc.readers.fields import Skipped
from tdsc.readers.formats.rows import BadRow, Row
from tdsc.readers.sources import GONE_OR_CLOSED, ParsedRow, Source, read_records
from tdsc.records import OpenLine, Post, record_hash, short_hash


def fingerprint_of(post: Post) -> str:
    return short_hash(record_hash(post.post_id, post.author, post.text))


def open_line_of(row: Row, post: Post) -> OpenLine:
    cells = _cells(row)
    digest = fingerprint_of(post)
    return OpenLine(row.line, len(cells[-1]), _hash(cells), digest, post.created_at, post.day)


def was_cut(line: OpenLine, source: Source, has_grown: bool = False) -> bool:
    """Whether `source` has the rest of the line, and the whole line is another record.

    In the line's own file that `has_grown`, the whole line may also be a broken one.
    """
    match _record_at(line.line, source):
        case ParsedRow(Row() as row, result) if _goes_on_from(line, row):
            if isinstance(result, Skipped):
                return True
            whole = open_line_of(row, result)
            return (whole.fingerprint, whole.created_at) != (line.fingerprint, line.created_at)
        case ParsedRow(BadRow(), _):
            return has_grown
    return False


def whole_post(line: OpenLine, source: Source) -> Post | None:
    """Return the post that stands in `source` where a line that `was_cut` stood."""
    record = _record_at(line.line, source)
    return record.result if record and isinstance(record.result, Post) else None


def _goes_on_from(line: OpenLine, row: Row) -> bool:
    *others, last = _cells(row)
    return len(last) > line.length and _hash([*others, last[: line.length]]) == line.fields_hash


def _record_at(line: int, source: Source) -> ParsedRow | None:
    with suppress(AmbiguousDate, *GONE_OR_CLOSED), source.file.path.open() as file:
        for record in read_records(source, file, from_line=line):
            if isinstance(record, ParsedRow):
                return record if record.row.line == line else None
    return None


def _cells(row: Row) -> list[str]:
    """A quote that is still open reads as part of the text."""
    return [str(cell).replace('"', "") for cell in row.fields.values()]


def _hash(cells: list[str]) -> str:
    return short_hash(json.dumps(cells))
