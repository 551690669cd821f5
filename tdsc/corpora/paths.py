"""Turns the name of a data file into a path on disk: expands variables, and downloads from S3."""

import atexit
import os
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

from tdsc.errors import InputError
from tdsc.storage import DiskPath, StoragePath, storage_path

SAMPLE = Path(__file__).parents[1] / "sample"


def locate(name: str, what: str = "a labelled file") -> Path:
    """Return the local path of a named file, which is downloaded first if it is on S3.

    The name may use `~`, `$TDSC_DATA` and other variables. `$TDSC_SAMPLE` is the bundled sample.
    `what` tells the user what kind of file was wanted, if it is missing.
    """
    place = _expand_variables(name)
    if not place.is_file():
        cause = "this is a folder" if place.names() else "no such file"
        raise InputError(f"{place}: {cause}. Give the path of {what}.")
    return _local_file(place)


def locate_all(name: str) -> list[Path]:
    """Return the local path of a named file, or those of all the files below a named folder."""
    paths = sorted(_local_file(file.path) for file in _expand_variables(name).files())
    if not paths:
        raise InputError(f"{name}: no such file, and no folder with files. Check the path.")
    return paths


def _expand_variables(name: str) -> StoragePath:
    """Fill in `$TDSC_SAMPLE` and environment variables. Refuse `$TDSC_DATA` if it is not set."""
    if re.search(r"\$\{?TDSC_DATA\b", name) and not os.environ.get("TDSC_DATA"):
        raise InputError(f"{name}: TDSC_DATA is not set. Set it to the folder of the corpora.")
    return storage_path(os.path.expandvars(name.replace("$TDSC_SAMPLE", str(SAMPLE))))


def _local_file(place: StoragePath) -> Path:
    """Return the file's own path if it is on disk, and otherwise that of a downloaded copy."""
    return place.path if isinstance(place, DiskPath) else _download(place)


@cache
def _download(place: StoragePath) -> Path:
    """Copy a remote file, under the same name, to a folder that lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="tdsc-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with place.open() as source, Path(folder, place.name).open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return Path(folder, place.name)
