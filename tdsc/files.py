"""Writing that survives a crash, and keeping a second writer out."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from tdsc.errors import InputError


def write_whole(path: Path, content: bytes) -> None:
    """A reader finds the old content or the new, never a part."""
    draft = path.with_name(f".{path.name}.{uuid4().hex}")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Create and lock a folder. The lock ends with the process, however that ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / "lock").open("w")
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Choose another --output.") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{folder}: another run is writing here. Wait for it.") from None
        yield


def local_path(name: str | os.PathLike[str]) -> Path:
    if "://" in str(name):
        raise InputError(f"{name}: only local paths are supported. Copy or mount it first.")
    return Path(name).expanduser().absolute()
