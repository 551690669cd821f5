"""Paths in an S3 bucket, through s3fs. A folder is a prefix that ends at a slash."""

import errno
import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from s3fs import S3File

from tdsc.errors import InputError
from tdsc.storage.base import File, StoragePath
from tdsc.storage.lease import leased
from tdsc.storage.s3_client import file_system, plain_s3_errors, request

BYTES_IN_A_REQUEST = 8 * 2**20
KEYS_IN_A_DELETE = 1_000  # the most that S3 takes in one request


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
        yield from self._object_at_key()
        for file in self._objects_below():
            if not any(part.startswith((".", "_")) for part in self._relative_parts(file)):
                yield file

    def matches(self) -> Iterator[File]:
        """Treat this path as a glob, and yield each file that matches or is in a folder that does.

        As in a shell, a wildcard passes over names that start with a dot.
        """
        with suppress(FileNotFoundError):
            for name, details in self._call("glob", detail=True).items():
                match = self.parse(f"s3://{name}")
                wildcard_matched_a_dot = str(match).count("/.") > str(self).count("/.")
                if not wildcard_matched_a_dot:
                    yield from self._files_in_listing({name: details}) or match.files()

    def open(self) -> io.BufferedReader:
        with plain_s3_errors(str(self)):
            stream = _StreamedObject(file_system(), str(self), "rb", BYTES_IN_A_REQUEST)
            return io.BufferedReader(stream)

    def read(self) -> bytes:
        """Return the whole object, read in one request.

        Parts that s3fs fetches side by side would get no retry, and could mix two versions.
        """
        return self._call("cat_file", max_concurrency=1)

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
        keys = [{"Key": name.partition("/")[2]} for name in self._call("find")]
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
        return leased(str(self), (self / "lock").request)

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

    def _call(self, method: str, *arguments: Any, **options: Any) -> Any:
        """Call a method of s3fs on this path, and translate its errors."""
        with plain_s3_errors(str(self)):
            return getattr(file_system(), method)(str(self), *arguments, **options)

    def _object_at_key(self) -> list[File]:
        """Return a list of the object at exactly this key, or an empty list if there is none.

        This asks for a listing, since the answer to a HEAD request does not say why it failed.
        """
        if not self.key:
            return []
        parent = type(self)(self.bucket, self.key.rpartition("/")[0])
        listing = parent._call("find", prefix=self.name, maxdepth=1, detail=True)
        return [file for file in self._files_in_listing(listing) if file.path == self]

    def _objects_below(self) -> list[File]:
        """Return all objects below this prefix, hidden ones included."""
        listing = self._call("find", detail=True)
        return [file for file in self._files_in_listing(listing) if file.path != self]

    def _files_in_listing(self, listing: dict[str, Any]) -> list[File]:
        """Convert a listing from s3fs to files, leaving out the folders.

        A key that ends in a slash is left out too. Web consoles create such keys to mark a folder.
        """
        return [
            File(self.parse(f"s3://{name}"), details["size"], details["ETag"])
            for name, details in listing.items()
            if details["type"] == "file" and not name.endswith("/")
        ]

    def _relative_parts(self, file: File) -> list[str]:
        """Return the parts of a file's path below this folder."""
        return str(file.path).removeprefix(f"{self}/").split("/")


class _StreamedObject(S3File):
    """One version of an object, read a range at a time so that no connection idles in scoring."""

    def _fetch_range(self, start: int, end: int) -> bytes:
        """Download a range of bytes as s3fs does, and translate its errors."""
        with plain_s3_errors(self.path):
            return super()._fetch_range(start, end)
