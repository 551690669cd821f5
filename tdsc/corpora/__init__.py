"""Labelled data in: each corpus is read in its original format, known by its suffix."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from tdsc.corpora.dong import read_dong
from tdsc.corpora.mitchell import read_mitchell
from tdsc.corpora.passages import read_passage_lines, read_passage_table
from tdsc.corpora.tables import read_table
from tdsc.errors import InputError
from tdsc.formats import READERS, format_of
from tdsc.records import Example, Passage

EXAMPLE_READERS = {".raw": read_dong, ".txt": read_mitchell} | dict.fromkeys(READERS, read_table)
PASSAGE_READERS = {".txt": read_passage_lines} | dict.fromkeys(READERS, read_passage_table)

Item = TypeVar("Item")


def locate(name: str) -> Path:
    """Expand `~`, `$TDSC_DATA` and other variables. `$TDSC_SAMPLE` is the bundled sample."""
    sample = Path(__file__).parents[1] / "sample"
    path = Path(os.path.expandvars(name.replace("$TDSC_SAMPLE", str(sample)))).expanduser()
    if "TDSC_DATA" in path.parts[0] if path.parts else False:
        raise InputError(f"{name}: TDSC_DATA is not set. Set it to the folder of the corpora.")
    if not path.is_file():
        raise InputError(f"{path}: no such file. Give the path of a labelled file.")
    return path


def read_examples(path: Path) -> list[Example]:
    return _read(path, EXAMPLE_READERS)


def read_passages(path: Path) -> list[Passage]:
    return _read(path, PASSAGE_READERS)


def _read(path: Path, readers: Mapping[str, Callable[[Path], list[Item]]]) -> list[Item]:
    if format_of(path) not in readers:
        raise InputError(f"{path}: unknown format. Use one of {', '.join(readers)}.")
    if not (items := readers[format_of(path)](path)):
        raise InputError(f"{path}: no labelled rows in it. Give a file that has some.")
    return items
