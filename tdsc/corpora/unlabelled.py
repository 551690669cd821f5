"""Texts without labels: files of posts as `tdsc score` reads them, or one text a line."""

from collections.abc import Iterator
from pathlib import Path

from tdsc.corpora.files import numbered_lines
from tdsc.readers.formats import format_of, read_rows
from tdsc.readers.formats.rows import Row, TableShape, find_columns, first_value

TEXT = ("full_text", "text", "tweet_text", "record.text", "content")


def read_texts(path: Path) -> Iterator[str]:
    """A row with no text is passed over: any sample of a file serves."""
    if format_of(path.name) == ".txt":
        yield from (text for _, text in numbered_lines(path))
        return
    shape = TableShape(is_header=lambda cells: bool(find_columns(cells, TEXT)))
    with path.open("rb") as file:
        for row in read_rows(path.name, file, shape):
            if isinstance(row, Row) and isinstance(text := first_value(row.fields, TEXT), str):
                yield text
