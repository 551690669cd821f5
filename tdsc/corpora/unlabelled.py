"""Reads texts without labels, from a file of posts or from one that has a text on each line."""

from collections.abc import Iterator
from pathlib import Path

from tdsc.corpora.checked_rows import numbered_lines
from tdsc.readers.formats.any_format import read_rows
from tdsc.readers.formats.column_lookup import find_columns, first_value
from tdsc.readers.formats.detection import format_suffix
from tdsc.readers.formats.rows import FormatHints, Row

TEXT_COLUMNS = ("full_text", "text", "tweet_text", "record.text", "content")


def read_texts(path: Path) -> Iterator[str]:
    """Yield the texts of a file of unlabelled posts, such as those for a teacher model to label.

    A broken row or one with no text is skipped, as any sample of the posts will do.
    """
    if format_suffix(path.name) == ".txt":
        yield from (text for _, text in numbered_lines(path))
        return
    shape = FormatHints(is_header=lambda cells: bool(find_columns(cells, TEXT_COLUMNS)))
    with path.open("rb") as file:
        for row in read_rows(path.name, file, shape):
            text = first_value(row.fields, TEXT_COLUMNS) if isinstance(row, Row) else None
            if isinstance(text, str):
                yield text
