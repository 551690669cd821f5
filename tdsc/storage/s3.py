"""Paths in an S3 bucket, through s3fs. A folder is a prefix that ends at a slash.

A role may have rights to `store/*` alone. It may then neither list the prefix `store` nor ask for
an object of that name, so this avoids the calls of s3fs that do.
"""

import errno
import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

from fsspec.utils import glob_translate
from s3fs import S3File

from tdsc.errors import InputError
from tdsc.storage.base import File, StoragePath
from tdsc.storage.lease import leased
from tdsc.storage.s3_client import file_system, plain_s3_errors, request

BYTES_IN_A_REQUEST = 8 * 2**20
KEYS_IN_A_DELETE = 1_000  # the most that S3 takes in one request

_WILDCARD = re.compile(r"[*?[]")


@dataclass(frozen=True)
class S3Path(StoragePath):
    """An object or a prefix in a bucket. `StoragePath` describes the methods."""

    bucket: str
    key: str

    @classmethod
    def parse(cls, url: str) -> Self:
        """Split an address of the form s3://bucket/key. Raise InputError if it has no bucket."""
        bucket, _, key = url[len("s3://") :].partition("/")
        if not bucket:
            raise InputError(f"{url}: not an S3 address. Write s3://bucket/folder.")
        return cls(bucket, key.rstrip("/"))

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}".removesuffix("/")

    def __truediv__(self, name: str) -> Self:
        return type(self)(self.bucket, f"{self.key}/{name}" if self.key else name)

    def resolve(self) -> Self:
        return self

    def is_file(self) -> bool:
        return any(self._object_at_key())

    def is_folder(self) -> bool:
        return True

    def names(self) -> list[str]:
        """Return the sorted names of the files and folders directly inside this folder.

        They are taken from the objects' keys, as some servers go on listing an empty folder.
        """
        return sorted({self._relative_parts(file)[0] for file in self._objects_below()})

    def files(self) -> Iterator[File]:
        for file in self._objects_below() or self._object_at_key():
            if not self._hides(file):
                yield file

    def matches(self) -> Iterator[File]:
        """Treat this path as a glob, and yield each file that matches or is in a folder that does.

        As in a shell, a wildcard passes over names that start with a dot.
        """
        wildcard = _WILDCARD.search(self.key)
        if not wildcard:
            yield from self.files()
            return
        pattern = re.compile(glob_translate(self.key))

        def is_match(path: S3Path) -> bool:
            wildcard_matched_a_dot = str(path).count("/.") > str(self).count("/.")
            return bool(pattern.match(path.key)) and not wildcard_matched_a_dot

        for file in self._list(self.key[: wildcard.start()]):
            paths = self.parse(str(file.path))._with_its_folders()
            if any(is_match(path) and not path._hides(file) for path in paths):
                yield file

    def open(self) -> io.BufferedReader:
        with self._missing_if_not_listed(), plain_s3_errors(str(self)):
            stream = _StreamedObject(file_system(), str(self), "rb", BYTES_IN_A_REQUEST)
            return io.BufferedReader(stream)

    def read(self) -> bytes:
        """Return the whole object, read in one request.

        Parts that s3fs fetches side by side would get no retry, and could mix two versions.
        """
        with self._missing_if_not_listed():
            return self._call("cat_file", max_concurrency=1)

    def read_range(self, start: int, size: int) -> bytes:
        """Return so many bytes from `start`, in one request that reads no further."""
        with self._missing_if_not_listed():
            return self._call("cat_file", start=start, end=start + size)

    def write(self, content: bytes | Path, private: bool = False) -> None:
        """Upload bytes or a local file.

        From 100 MiB s3fs uploads in parts, so the limit of 5 GB for one PUT does not apply.
        """
        if isinstance(content, Path):
            with plain_s3_errors(str(self)):
                file_system().put_file(str(content), str(self))
        else:
            self._call("pipe_file", content)

    def fetch(self, local: Path) -> None:
        with self.open() as source, local.open("wb") as copy:
            shutil.copyfileobj(source, copy, BYTES_IN_A_REQUEST)

    def publish(self, target: Self) -> None:
        self._call("cp_file", str(target))

    def remove(self) -> None:
        """Delete this object, or all objects below this prefix. Raise OSError if one stays.

        This uses boto3, since s3fs does not report objects that S3 refuses to delete.
        """
        below = self._find(self._prefix)  # with the keys that mark folders
        names = below or [f"{self.bucket}/{self.key}" for _ in self._object_at_key()]
        keys = [{"Key": name.partition("/")[2]} for name in names]
        for start in range(0, len(keys), KEYS_IN_A_DELETE):
            batch = {"Objects": keys[start : start + KEYS_IN_A_DELETE], "Quiet": True}
            answer = request(str(self), "delete_objects", Bucket=self.bucket, Delete=batch)
            if errors := answer.get("Errors"):  # these come with the status 200
                url = f"s3://{self.bucket}/{errors[0].get('Key')}"
                code = errors[0].get("Code")
                raise OSError(errno.EIO, f"S3 did not delete this object ({code})", url)

    def require_writable(self) -> None:
        """Test for permission by starting a multipart upload and aborting it.

        Such an upload needs permission to put this very key, and changes nothing until it is
        completed.
        """
        upload = self.request("create_multipart_upload")["UploadId"]
        with suppress(PermissionError):  # an upload with no parts costs nothing
            self.request("abort_multipart_upload", UploadId=upload)

    def keeps_old_versions(self) -> bool:
        """Return whether the object has a version id, which shows that the bucket is versioned.

        The object is asked because reading the bucket's settings needs a further permission.
        """
        return bool(self._call("info")["VersionId"])

    def locked(self) -> AbstractContextManager[Callable[[], None]]:
        """Check for permission to delete, and take this folder's lock, renewing it until done.

        Taking the lock itself proves the other permissions that a writer needs, to get and to put.
        """
        try:
            (self / "check-of-rights").request("delete_object")
        except PermissionError as error:
            error.strerror = f"{error.strerror}. A writer needs to list, get, put and delete here"
            raise
        return leased(str(self), (self / "lock")._request_on_lock)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="tdsc-") as folder:
            for file in self.files():
                local = Path(folder, *self._relative_parts(file))
                local.parent.mkdir(parents=True, exist_ok=True)
                file.path.fetch(local)
            yield Path(folder)

    def request(self, operation: str, **arguments: Any) -> dict[str, Any]:
        """Send a boto3 operation on this object, and return the response."""
        return request(str(self), operation, Bucket=self.bucket, Key=self.key, **arguments)

    def _request_on_lock(self, operation: str, **arguments: Any) -> dict[str, Any]:
        """Send a boto3 operation on a lock, which is read before it is known to exist."""
        with self._missing_if_not_listed() if operation == "get_object" else nullcontext():
            return self.request(operation, **arguments)

    @contextmanager
    def _missing_if_not_listed(self) -> Iterator[None]:
        """Turn a refusal to read this object into FileNotFoundError, if a listing lacks the object.

        S3 may tell a role that cannot list the whole bucket that a missing object is forbidden.
        """
        try:
            yield
        except PermissionError:
            with suppress(PermissionError):
                if not self.is_file():
                    raise FileNotFoundError(errno.ENOENT, "No such object", str(self)) from None
            raise

    def _call(self, method: str, *arguments: Any, **options: Any) -> Any:
        """Call a method of s3fs on this path, and translate its errors."""
        with plain_s3_errors(str(self)):
            return getattr(file_system(), method)(str(self), *arguments, **options)

    @property
    def _prefix(self) -> str:
        """Return the start of every key below this folder."""
        return f"{self.key}/" if self.key else ""

    def _objects_below(self) -> list[File]:
        """Return all objects below this prefix, hidden ones included."""
        return self._list(self._prefix)

    def _object_at_key(self) -> list[File]:
        """Return a list of the object at exactly this key, or an empty list if there is none.

        This asks for a listing, since the answer to a HEAD request does not say why it failed. To a
        role that may list only what is below it, the path is a folder.
        """
        if not self.key:
            return []
        try:
            return [file for file in self._list(self.key, maxdepth=1) if file.path == self]
        except PermissionError:
            request(
                str(self), "list_objects_v2", Bucket=self.bucket, Prefix=self._prefix, MaxKeys=1
            )
            return []

    def _list(self, prefix: str, **options: Any) -> list[File]:
        """Return the objects in the bucket whose keys start with this prefix.

        A key that ends in a slash is left out. Web consoles create such keys to mark a folder.
        """
        return [
            File(self.parse(f"s3://{name}"), details["size"], details["ETag"])
            for name, details in self._find(prefix, **options).items()
            if not name.endswith("/")
        ]

    def _find(self, prefix: str, **options: Any) -> dict[str, Any]:
        """Return what s3fs knows of each key that starts with this prefix, by "bucket/key"."""
        with plain_s3_errors(str(self)):
            return file_system().find(self.bucket, prefix=prefix, detail=True, **options)

    def _with_its_folders(self) -> Iterator[Self]:
        """Yield each folder that this path lies in, the outermost first, and then the path."""
        for key in accumulate(self.key.split("/"), lambda folder, name: f"{folder}/{name}"):
            yield type(self)(self.bucket, key)

    def _hides(self, file: File) -> bool:
        """Return whether a file is below this path, and a name on the way starts with . or _."""
        parts = self._relative_parts(file)
        return file.path != self and any(part.startswith((".", "_")) for part in parts)

    def _relative_parts(self, file: File) -> list[str]:
        """Return the parts of a file's path below this folder."""
        return str(file.path).removeprefix(f"{self}/").split("/")


class _StreamedObject(S3File):
    """One version of an object, read a range at a time so that no connection idles in scoring."""

    def _fetch_range(self, start: int, end: int) -> bytes:
        """Download a range of bytes as s3fs does, and translate its errors."""
        with plain_s3_errors(self.path):
            return super()._fetch_range(start, end)
