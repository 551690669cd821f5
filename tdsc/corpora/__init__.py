"""Reads labelled corpora, each in its original format, which its suffix tells."""

import atexit
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from tdsc.corpora.dong import read_dong
from tdsc.corpora.mitchell import read_mitchell
from tdsc.corpora.passages import read_passage_lines, read_passage_table
from tdsc.corpora.semeval import read_semeval
from tdsc.corpora.tables import FindTarget, read_table
from tdsc.errors import InputError
from tdsc.readers.formats import READERS, format_of
from tdsc.records import Example, Passage
from tdsc.storage import DiskPath, StoragePath, storage_path
from tdsc.text import find_name

SAMPLE = Path(__file__).parents[1] / "sample"
EXAMPLE_READERS = {".raw": read_dong, ".txt": read_mitchell, ".xml": read_semeval}
PASSAGE_READERS = {".txt": read_passage_lines} | dict.fromkeys(READERS, read_passage_table)

Item = TypeVar("Item")


def locate(name: str, what: str = "a labelled file") -> Path:
    """Expand `~`, `$TDSC_DATA` and other variables. `$TDSC_SAMPLE` is the bundled sample."""
    place = _expanded(name)
    if not place.is_file():
        cause = "a folder" if place.names() else "no such file"
        raise InputError(f"{place}: {cause}. Give the path of {what}.")
    return _on_disk(place)


def locate_all(name: str) -> list[Path]:
    """A file, or the files below a folder."""
    if not (paths := sorted(_on_disk(file.path) for file in _expanded(name).files())):
        raise InputError(f"{name}: no such file, and no folder with files. Check the path.")
    return paths


def _expanded(name: str) -> StoragePath:
    if re.search(r"\$\{?TDSC_DATA\b", name) and not os.environ.get("TDSC_DATA"):
        raise InputError(f"{name}: TDSC_DATA is not set. Set it to the folder of the corpora.")
    return storage_path(os.path.expandvars(name.replace("$TDSC_SAMPLE", str(SAMPLE))))


def _on_disk(place: StoragePath) -> Path:
    return place.path if isinstance(place, DiskPath) else _downloaded(place)


@cache
def _downloaded(place: StoragePath) -> Path:
    """A copy under the same name, which lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="tdsc-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with place.open() as source, Path(folder, place.name).open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return Path(folder, place.name)


def read_examples(path: Path, find: FindTarget = find_name) -> list[Example]:
    return _read(path, EXAMPLE_READERS | dict.fromkeys(READERS, partial(read_table, find=find)))


def read_passages(path: Path) -> list[Passage]:
    return _read(path, PASSAGE_READERS)


def _read(path: Path, readers: Mapping[str, Callable[[Path], list[Item]]]) -> list[Item]:
    if format_of(path.name) not in readers:
        raise InputError(f"{path}: unknown format. Use one of {', '.join(readers)}.")
    if not (items := readers[format_of(path.name)](path)):
        raise InputError(f"{path}: no labelled rows in it. Fill its labels, or give another.")
    return items
