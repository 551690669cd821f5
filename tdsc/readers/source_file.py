"""`Source`, which is one input file together with the options for reading it."""

from typing import NamedTuple

from tdsc.readers.columns import ReadOptions
from tdsc.readers.file_report import Bookmark
from tdsc.readers.formats.compression import DECOMPRESSORS
from tdsc.storage import File
from tdsc.text import without_surrogates

USUAL_COMPRESSION_RATIO = 3

MISSING_OR_FORBIDDEN = (FileNotFoundError, PermissionError)
"""The errors of a file that is missing or forbidden. They set it aside, and do not stop the run."""


class Source(NamedTuple):
    """A file of posts, and how to read it."""

    file: File
    options: ReadOptions
    bookmark: Bookmark | None = None
    """Where an earlier reading ended, from which to read on if the file has only grown since."""

    @property
    def name(self) -> str:
        """Return the file's path as a string that can be printed and stored."""
        return without_surrogates(str(self.file.path))

    @property
    def size(self) -> int:
        """Return the file's size in bytes, as it is stored."""
        return self.file.size

    @property
    def unpacked_size(self) -> int:
        """Return a guess at the bytes after decompression, less those that a bookmark covers.

        It helps to decide where a job runs, and on how many workers.
        """
        size = self.size - self.bookmark.size if self.bookmark else self.size
        is_compressed = self.name.lower().endswith((*DECOMPRESSORS, ".parquet", ".xlsx"))
        return size * USUAL_COMPRESSION_RATIO if is_compressed else size


def cannot_be_read(error: OSError) -> str:
    """Return the message for a file that is missing, or that the user has no permission to read."""
    return f"it cannot be read ({error.strerror})"
