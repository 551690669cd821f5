"""Local files: writing that survives a crash, one writer at a time, and fingerprints."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from uuid import uuid4

from tdsc.errors import InputError


def write_whole(path: Path, content: bytes | Path, mode: int = 0o666) -> None:
    """Replace a file atomically with these bytes, or with the content of another file.

    A reader finds the old content or the new, never a part.
    """
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    draft.touch(mode)
    try:
        with draft.open("wb") as file:
            with content.open("rb") if isinstance(content, Path) else BytesIO(content) as source:
                shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None
    draft.replace(path)


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Create a folder and lock it, so that only one run at a time writes there.

    Raise InputError if another run holds the lock. The lock ends with the process, however that
    ends.
    """
    from filelock import FileLock, Timeout  # slow to import, and only a writer needs it

    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another run is writing here. Wait for it.") from None
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Choose another --output.") from error
    with held:
        yield


def local_path(name: str | os.PathLike[str]) -> Path:
    """Return the name as an absolute path, with ~ expanded. Raise InputError if it is a URL."""
    if "://" in str(name):
        raise InputError(
            f"{name}: not a local path. Give a path on this machine or an s3:// address."
        )
    return Path(name).expanduser().absolute()


def sha256(path: Path) -> str:
    """Return the SHA-256 of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_hashes(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of each file under a folder, by relative path. Skip hidden files."""
    paths = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): sha256(path) for path in paths}


def fingerprint(value: object) -> str:
    """Return a short hash of any value that JSON can hold. The order of keys does not matter."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
