"""The check on whether a CSV file's last line was half written when it was read.

Many a whole file ends with no line break, so such an open line counts as a post. It proves to have
been cut when the same file, or a longer copy, later has a line there that continues it.
"""

import json
from contextlib import suppress

from tdsc.readers.ambiguous_dates import AmbiguousDate
from tdsc.readers.formats.rows import BadRow, Row
from tdsc.readers.parse_file import FileParser, ParsedRow
from tdsc.readers.platforms.registry import KNOWN
from tdsc.readers.skipped import Skipped
from tdsc.readers.source_file import MISSING_OR_FORBIDDEN, Source
from tdsc.records import OpenLine, Post, record_hash, short_hash


def fingerprint_of(post: Post) -> str:
    """Return a short hash of the post's id, author and text."""
    return short_hash(record_hash(post.post_id, post.author, post.text))


def open_line_of(row: Row, post: Post) -> OpenLine:
    """Return what to remember of a last line with no line break, to tell later if it was cut."""
    cells = _cells_without_quotes(row)
    fingerprint = fingerprint_of(post)
    return OpenLine(
        row.line, len(cells[-1]), _hash_of_cells(cells), fingerprint, post.created_at, post.day
    )


def was_cut(line: OpenLine, source: Source, has_grown: bool = False, start_line: int = 0) -> bool:
    """Return whether a file's last line, read earlier with no line break, was only half written.

    `source` is that file as it is now, or a longer copy. The line was cut if `source` has a longer
    one there that starts the same way and gives a different post, or none. If `source` is the
    line's own file and `has_grown` since, a broken line in its place counts too. The search begins
    at `start_line`, which is 0 or the line of a bookmark that holds.
    """
    match _record_at(line.line, source, start_line):
        case ParsedRow(Row() as row, result) if _continues(row, line):
            if isinstance(result, Skipped):
                return True
            whole = open_line_of(row, result)
            return (whole.fingerprint, whole.created_at) != (line.fingerprint, line.created_at)
        case ParsedRow(BadRow(), _):
            return has_grown
    return False


def whole_post(line: OpenLine, source: Source) -> Post | None:
    """Return the complete post for a last line that was half written when it was first read.

    `source` is the same file as it is now, or a longer copy. Return None if it has no post on that
    line.
    """
    record = _record_at(line.line, source)
    return record.result if record and isinstance(record.result, Post) else None


def _continues(row: Row, line: OpenLine) -> bool:
    """Return whether the row is a longer version of a last line that was read with no line break.

    It is if it has the same cells, with more text in the last of them.
    """
    *earlier_cells, last_cell = _cells_without_quotes(row)
    if len(last_cell) <= line.length:
        return False
    return _hash_of_cells([*earlier_cells, last_cell[: line.length]]) == line.fields_hash


def _record_at(line: int, source: Source, start_line: int = 0) -> ParsedRow | None:
    """Return the record that starts on this line, or None if none does or the file is unusable."""
    with suppress(AmbiguousDate, *MISSING_OR_FORBIDDEN), source.file.path.open() as file:
        for record in FileParser(source).records(file, start_line, first_parsed=line):
            if isinstance(record, ParsedRow):
                return record if record.row.line == line else None
    return None


def _cells_without_quotes(row: Row) -> list[str]:
    """Return the row's cells with no quotation marks, so that a half-written row can be compared.

    In such a row, a quote that is not yet closed is read as part of the text.
    """
    return [str(cell).replace('"', "") for name, cell in row.fields.items() if name != KNOWN]


def _hash_of_cells(cells: list[str]) -> str:
    """Hash a row's cells, so that the row can be recognised later without keeping its text."""
    return short_hash(json.dumps(cells))
