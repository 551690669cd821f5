"""The interface of a path on disk or on S3. A missing file raises FileNotFoundError in both."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple, Self


class File(NamedTuple):
    """A file in a listing. `size` is in bytes, and `stamp` changes whenever the content does."""

    path: "StoragePath"
    size: int
    stamp: str


class StoragePath(ABC):
    """The name of a file or a folder, which need not exist. `str` gives its path or URL."""

    @property
    def name(self) -> str:
        """Return the last part of the path."""
        return str(self).rpartition("/")[2]

    @abstractmethod
    def __truediv__(self, name: str) -> Self: ...

    @abstractmethod
    def resolve(self) -> Self:
        """Return the canonical form of this path, which all its spellings and links share."""

    @abstractmethod
    def is_file(self) -> bool: ...

    @abstractmethod
    def is_folder(self) -> bool:
        """Return whether this is a folder. On S3, every prefix counts as one."""

    @abstractmethod
    def names(self) -> list[str]:
        """Return the sorted names of the files and folders directly inside this folder."""

    @abstractmethod
    def files(self) -> Iterator[File]:
        """Yield this file, or all files below this folder.

        Names that start with . or _ are skipped. By the convention of Spark and pyarrow, those are
        a tool's own files and hold no data.
        """

    @abstractmethod
    def matches(self) -> Iterator[File]:
        """Treat this path as a glob, and yield each file that matches or is in a folder that does.

        Inside a folder, names that start with . or _ are skipped, as by `files`.
        """

    @abstractmethod
    def open(self) -> BufferedReader:
        """Open this file to read its bytes, from any position."""

    @abstractmethod
    def read(self) -> bytes:
        """Return the whole content of this file."""

    def read_range(self, start: int, size: int) -> bytes:
        """Return so many bytes of this file, from the position `start`."""
        with self.open() as file:
            file.seek(start)
            return file.read(size)

    @abstractmethod
    def write(self, content: bytes | Path, private: bool = False) -> None:
        """Write bytes, or stream a local file. A reader finds the old content or the new.

        On disk, only its owner may read a `private` file.
        """

    @abstractmethod
    def fetch(self, local: Path) -> None:
        """Make this file readable at a local path, by a link or a download."""

    @abstractmethod
    def publish(self, target: Self) -> None:
        """Move this file over `target` atomically. On S3 it is copied, and so also stays."""

    @abstractmethod
    def remove(self) -> None:
        """Remove this file or folder, if it exists. Raise OSError if any of it stays."""

    @abstractmethod
    def require_writable(self) -> None:
        """Raise the error that `write` would if permission is lacking. Leave the file as it is."""

    def keeps_old_versions(self) -> bool:
        """Return whether this file's earlier content stays readable, as in a versioned bucket."""
        return False

    @abstractmethod
    def locked(self) -> AbstractContextManager[Callable[[], None]]:
        """Lock this folder against other writers, or raise InputError if one holds the lock.

        The context gives a function that raises if the lock may have been lost.
        """

    @abstractmethod
    def on_disk(self) -> AbstractContextManager[Path]:
        """Give this folder, or a temporary copy of it, for libraries that need a local path."""

    def is_within(self, folder: "StoragePath") -> bool:
        """Return whether this path is the folder itself or lies below it."""
        return f"{self.resolve()}/".startswith(f"{folder.resolve()}/")
