"""Places in an S3 bucket. A folder is a prefix that ends at a slash."""

import errno
import io
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self

from tdsc.storage.base import File, StoragePath
from tdsc.storage.lease import leased
from tdsc.storage.s3_client import ConditionFailed, request

BYTES_IN_A_REQUEST = 8 * 2**20


@dataclass(frozen=True)
class S3Path(StoragePath):
    bucket: str
    key: str

    @classmethod
    def parse(cls, url: str) -> Self:
        bucket, _, key = url[len("s3://") :].partition("/")
        return cls(bucket, key.rstrip("/"))

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}".removesuffix("/")

    def __truediv__(self, name: str) -> Self:
        return type(self)(self.bucket, self._prefix + name)

    def resolve(self) -> Self:
        return self

    def is_file(self) -> bool:
        return self._file() is not None

    def is_folder(self) -> bool:
        return True

    def names(self) -> list[str]:
        """Some servers go on listing a folder after its last object is gone."""
        keys = {item.get("Key") or item["Prefix"] for item in self._list(Delimiter="/")}
        return sorted(
            key.removeprefix(self._prefix).removesuffix("/")
            for key in keys - {self._prefix}
            if not key.endswith("/") or any(type(self)(self.bucket, key[:-1])._below())
        )

    def files(self) -> Iterator[File]:
        if file := self._file():
            yield file
        yield from (file for parts, file in self._below() if _is_visible(parts))

    def matches(self) -> Iterator[File]:
        if wildcard := re.search(r"[^/]*[*?[].*", self.key):
            root = type(self)(self.bucket, self.key[: wildcard.start()].rstrip("/"))
            pattern = wildcard[0].split("/")
            yield from (file for parts, file in root._below() if _fits(parts, pattern))

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_Ranges(self), BYTES_IN_A_REQUEST)

    def read(self) -> bytes:
        return self.request("get_object")["Body"]

    def write(self, content: bytes, private: bool = False) -> None:
        self.request("put_object", Body=content)

    def publish(self, target: Self) -> None:
        target.request("copy_object", CopySource={"Bucket": self.bucket, "Key": self.key})

    def remove(self) -> None:
        keys = [{"Key": item["Key"]} for item in self._list()]
        for start in range(0, len(keys), 1_000):
            batch = {"Objects": keys[start : start + 1_000], "Quiet": True}
            answer = request(str(self), "delete_objects", Bucket=self.bucket, Delete=batch)
            if errors := answer.get("Errors"):  # these come with the status 200
                url, code = f"s3://{self.bucket}/{errors[0].get('Key')}", errors[0].get("Code")
                raise OSError(errno.EIO, f"S3 did not delete this object ({code})", url)
        self.request("delete_object")

    def keeps_old_versions(self) -> bool:
        """Asked of the object, as the bucket's settings need a right of their own."""
        return "VersionId" in self.request("head_object")

    def locked(self) -> AbstractContextManager[Callable[[], None]]:
        return leased(str(self), (self / "lock").request)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="tdsc-") as folder:
            for parts, file in self._below():
                if _is_visible(parts):
                    path = Path(folder, *parts)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(file.path.read())
            yield Path(folder)

    def request(self, operation: str, **arguments: Any) -> dict[str, Any]:
        return request(str(self), operation, Bucket=self.bucket, Key=self.key, **arguments)

    @property
    def _prefix(self) -> str:
        return f"{self.key}/" if self.key else ""

    def _file(self) -> File | None:
        """Asked by a listing, since the answer to HEAD does not say why it failed."""
        for item in self._page(Prefix=self.key, MaxKeys=1).get("Contents", []):
            if item["Key"] == self.key:
                return File(self, item["Size"], item["ETag"])
        return None

    def _below(self) -> Iterator[tuple[list[str], File]]:
        for item in self._list():
            if not item["Key"].endswith("/"):  # a console's marker of a folder
                file = File(type(self)(self.bucket, item["Key"]), item["Size"], item["ETag"])
                yield item["Key"].removeprefix(self._prefix).split("/"), file

    def _list(self, **arguments: Any) -> Iterator[dict[str, Any]]:
        while True:
            page = self._page(Prefix=self._prefix, **arguments)
            yield from page.get("Contents", []) + page.get("CommonPrefixes", [])
            if not page["IsTruncated"]:
                return
            arguments["ContinuationToken"] = page["NextContinuationToken"]

    def _page(self, **arguments: Any) -> dict[str, Any]:
        return request(str(self), "list_objects_v2", Bucket=self.bucket, **arguments)


def _is_visible(parts: list[str]) -> bool:
    return not any(part.startswith((".", "_")) for part in parts)


def _fits(parts: list[str], pattern: list[str]) -> bool:
    """Whether a key, or a folder above it, matches a glob. `**` stands for any folders."""
    if not pattern or not parts:
        return not pattern and _is_visible(parts)
    if parts[0].startswith(".") and not pattern[0].startswith("."):
        return False
    if pattern[0] == "**":
        return _fits(parts, pattern[1:]) or _fits(parts[1:], pattern)
    return fnmatchcase(parts[0], pattern[0]) and _fits(parts[1:], pattern[1:])


class _Ranges(io.RawIOBase):
    """One version of an object, a range at a time, so that no connection idles while we score."""

    def __init__(self, path: S3Path) -> None:
        head = path.request("head_object")
        self.path, self.size, self.etag = path, head["ContentLength"], head["ETag"]
        self.position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = offset + (0, self.position, self.size)[whence]
        return self.position

    def readinto(self, buffer: Any) -> int:
        end = min(self.position + len(buffer), self.size)
        if end <= self.position:
            return 0
        try:
            span = f"bytes={self.position}-{end - 1}"
            body = self.path.request("get_object", Range=span, IfMatch=self.etag)["Body"]
        except ConditionFailed:
            cause = "Replaced while it was read"
            raise FileNotFoundError(errno.ENOENT, cause, str(self.path)) from None
        buffer[: len(body)] = body
        self.position += len(body)
        return len(body)
