"""The hashing of a file while it is read, by which a later run knows that it has only grown."""

import hashlib
from io import BufferedReader, RawIOBase
from typing import Any

_BYTES_HASHED_AT_ONCE = 2**20


class HashedFile(RawIOBase):
    """A stream that passes a file's bytes on, and hashes the first `size` of them, each once.

    The hash is thus of the very bytes that gave the posts, even if the file changes meanwhile.
    """

    def __init__(self, file: BufferedReader) -> None:
        self._file = file
        self._hash = hashlib.sha256()
        self.size = 0

    @property
    def digest(self) -> str:
        """The hash of the file's first `size` bytes."""
        return self._hash.hexdigest()

    def digest_of_first(self, size: int) -> str:
        """Return the hash of an unread file's first `size` bytes, and go back to its start."""
        while self.read(min(size - self.size, _BYTES_HASHED_AT_ONCE)):
            pass
        self.seek(0)
        return self.digest

    def readinto(self, buffer: Any) -> int:
        """Copy the next block into `buffer`, hash what is new in it, and return its length."""
        hashed_already = self.size - self._file.tell()
        length = self._file.readinto(buffer)
        if 0 <= hashed_already < length:
            new = memoryview(buffer)[hashed_already:length]
            self._hash.update(new)
            self.size += len(new)
        return length

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()
