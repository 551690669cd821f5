"""From files, folders and globs to a list of files."""

import glob
from collections.abc import Sequence
from pathlib import Path

from tdsc.errors import InputError
from tdsc.files import local_path
from tdsc.formats import READERS, format_of

_FORMATS = f"{', '.join(READERS)}, plain or .gz"


def expand_inputs(names: Sequence[str], store: Path) -> tuple[list[Path], list[Path]]:
    """The files to read, each once, and those that were passed over for their unknown format."""
    files: dict[Path, Path] = {}
    passed_over: list[Path] = []
    for name in names:
        matches = [path for path in _matches(name) if not _is_within(path, store)]
        readable = [path for path in matches if format_of(path) in READERS]
        if not readable:
            raise InputError(f"{name}: no file of posts here. tdsc reads {_FORMATS}.")
        files |= {path.resolve(): path for path in readable}
        passed_over += [path for path in matches if format_of(path) not in READERS]
    return list(files.values()), passed_over


def _matches(name: str) -> list[Path]:
    path = local_path(name)
    roots = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))
    if not roots or not name:
        raise InputError(f"{name}: no such file or folder. Check the path.")
    return [file for root in roots for file in (_under(root) if root.is_dir() else [root])]


def _under(folder: Path) -> list[Path]:
    """Names that start with . or _ are other tools' own files, as in Spark and pyarrow."""
    files = []
    for path in sorted(folder.glob("[!._]*")):
        files += _under(path) if path.is_dir() else [path]
    return files


def _is_within(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())
