"""Chooses the reader of a labelled file by the file's suffix."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from tdsc.corpora.dong import read_dong
from tdsc.corpora.mitchell import read_mitchell
from tdsc.corpora.passages import read_passage_lines, read_passage_table
from tdsc.corpora.semeval import read_semeval
from tdsc.corpora.target_tables import FindTarget, read_table
from tdsc.errors import InputError
from tdsc.readers.formats.detection import FORMAT_BY_SUFFIX, format_suffix
from tdsc.records import Example, Passage
from tdsc.text import find_name

EXAMPLE_READERS = {".raw": read_dong, ".txt": read_mitchell, ".xml": read_semeval}
PASSAGE_READERS = {".txt": read_passage_lines} | dict.fromkeys(FORMAT_BY_SUFFIX, read_passage_table)

LabelledRow = TypeVar("LabelledRow")


def read_examples(path: Path, find: FindTarget = find_name) -> list[Example]:
    """Read a file of texts with labelled targets, in the format that its suffix stands for.

    Where a row gives its target's name and no offsets, `find` locates that name in the text.
    """
    table_readers = dict.fromkeys(FORMAT_BY_SUFFIX, partial(read_table, find=find))
    return _read_by_suffix(path, EXAMPLE_READERS | table_readers)


def read_passages(path: Path) -> list[Passage]:
    """Read a file of texts that each have one label for the whole."""
    return _read_by_suffix(path, PASSAGE_READERS)


def _read_by_suffix(
    path: Path, readers: Mapping[str, Callable[[Path], list[LabelledRow]]]
) -> list[LabelledRow]:
    """Read a file with the reader for its suffix. Refuse an unknown suffix, or no labelled rows."""
    suffix = format_suffix(path.name)
    if suffix not in readers:
        raise InputError(f"{path}: unknown format. Use one of {', '.join(readers)}.")
    rows = readers[suffix](path)
    if not rows:
        raise InputError(
            f"{path}: no labelled rows in it. Fill in its labels, or give another file."
        )
    return rows
