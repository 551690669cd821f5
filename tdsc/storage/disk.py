"""Paths on a local or mounted file system."""

import errno
import glob
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

from tdsc.files import sole_writer, write_whole
from tdsc.storage.base import File, StoragePath


@dataclass(frozen=True)
class DiskPath(StoragePath):
    """A file or folder on disk. `StoragePath` describes the methods."""

    path: Path

    def __str__(self) -> str:
        """Return the path with forward slashes, on Windows too, as the store's names have them."""
        return self.path.as_posix()

    def __truediv__(self, name: str) -> Self:
        return type(self)(self.path / name)

    def resolve(self) -> Self:
        return type(self)(self.path.resolve())

    def is_file(self) -> bool:
        return self.path.is_file()

    def is_folder(self) -> bool:
        return self.path.is_dir()

    def names(self) -> list[str]:
        return sorted(path.name for path in self.path.iterdir()) if self.is_folder() else []

    def files(self) -> Iterator[File]:
        if self.is_file():
            with suppress(FileNotFoundError):  # a collector has just renamed it
                stat = self.path.stat()
                yield File(self, stat.st_size, f"{stat.st_mtime_ns}-{stat.st_ctime_ns}")
        for name in self.names():
            if not name.startswith((".", "_")):
                yield from (self / name).files()

    def matches(self) -> Iterator[File]:
        for name in sorted(glob.glob(str(self), recursive=True)):
            yield from type(self)(Path(name)).files()

    def open(self) -> BufferedReader:
        return self.path.open("rb")

    def read(self) -> bytes:
        return self.path.read_bytes()

    def write(self, content: bytes | Path, private: bool = False) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self.path, content, mode=0o600 if private else 0o666)

    def fetch(self, local: Path) -> None:
        try:
            local.symlink_to(self.path)
        except OSError:  # Windows lets only some accounts make links, and some disks have none
            shutil.copyfile(self.path, local)

    def publish(self, target: Self) -> None:
        target.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.replace(target.path)

    def remove(self) -> None:
        """Remove this file or folder, and try again if its content changes meanwhile."""
        if not self.path.is_dir():
            self.path.unlink(missing_ok=True)
            return
        try:
            shutil.rmtree(self.path)
        except OSError as error:
            # A killed run's workers may still write here for a moment.
            if error.errno not in (errno.ENOENT, errno.ENOTEMPTY):
                raise
            self.remove()

    def require_writable(self) -> None:
        """Test for permission by creating a temporary file in the nearest folder that exists."""
        folder = next(folder for folder in self.path.parents if folder.exists())
        try:
            TemporaryFile(dir=folder).close()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self)) from None

    @contextmanager
    def locked(self) -> Iterator[Callable[[], None]]:
        """Lock this folder against other writers, by the operating system's lock on a file.

        Such a lock cannot be lost, so the function that the context gives to check it does nothing.
        """
        with sole_writer(self.path):
            yield lambda: None

    def on_disk(self) -> AbstractContextManager[Path]:
        return nullcontext(self.path)
