"""Paths in an S3 bucket, through s3fs. A folder is a prefix that ends at a slash."""

import errno
import io
import re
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
KEYS_IN_A_DELETE = 1_000


@dataclass(frozen=True)
class S3Path(StoragePath):
    bucket: str
    key: str

    @classmethod
    def parse(cls, url: str) -> Self:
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
        return any(self._itself())

    def is_folder(self) -> bool:
        return True

    def names(self) -> list[str]:
        """Taken from the objects, as some servers go on listing a folder that has none."""
        return sorted({self._parts(file)[0] for file in self._below()})

    def files(self) -> Iterator[File]:
        yield from self._itself()
        for file in self._below():
            if not any(part.startswith((".", "_")) for part in self._parts(file)):
                yield file

    def matches(self) -> Iterator[File]:
        """As in a shell, a wildcard passes over names that start with a dot."""
        with suppress(FileNotFoundError):
            for name, details in self._call("glob", detail=True).items():
                match = self.parse(f"s3://{name}")
                if len(re.findall(r"/\.", str(match))) <= len(re.findall(r"/\.", str(self))):
                    yield from self._files({name: details}) or match.files()

    def open(self) -> io.BufferedReader:
        with plain_s3_errors(str(self)):
            return io.BufferedReader(_Object(file_system(), str(self), "rb", BYTES_IN_A_REQUEST))

    def read(self) -> bytes:
        """In one request: parts that s3fs fetches side by side get no retry, and mix versions."""
        return self._call("cat_file", max_concurrency=1)

    def write(self, content: bytes | Path, private: bool = False) -> None:
        """From 100 MiB s3fs sends parts, so the 5 GB that one PUT takes are no limit."""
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
        """Through boto3, since s3fs does not tell of objects that S3 refuses to delete."""
        keys = [{"Key": name.partition("/")[2]} for name in self._call("find")]
        for start in range(0, len(keys), KEYS_IN_A_DELETE):
            batch = {"Objects": keys[start : start + KEYS_IN_A_DELETE], "Quiet": True}
            answer = request(str(self), "delete_objects", Bucket=self.bucket, Delete=batch)
            if errors := answer.get("Errors"):  # these come with the status 200
                url, code = f"s3://{self.bucket}/{errors[0].get('Key')}", errors[0].get("Code")
                raise OSError(errno.EIO, f"S3 did not delete this object ({code})", url)

    def require_writable(self) -> None:
        """An upload in parts needs the right to put this very key, and shows only once complete."""
        upload = self.request("create_multipart_upload")["UploadId"]
        with suppress(PermissionError):  # an upload with no parts costs nothing
            self.request("abort_multipart_upload", UploadId=upload)

    def keeps_old_versions(self) -> bool:
        """Asked of the object, as the bucket's settings need a right of their own."""
        return bool(self._call("info")["VersionId"])

    def locked(self) -> AbstractContextManager[Callable[[], None]]:
        """Taking the lock proves the rights to get and put. A writer also needs that to delete."""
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
                local = Path(folder, *self._parts(file))
                local.parent.mkdir(parents=True, exist_ok=True)
                file.path.fetch(local)
            yield Path(folder)

    def request(self, operation: str, **arguments: Any) -> dict[str, Any]:
        return request(str(self), operation, Bucket=self.bucket, Key=self.key, **arguments)

    def _call(self, method: str, *arguments: Any, **options: Any) -> Any:
        with plain_s3_errors(str(self)):
            return getattr(file_system(), method)(str(self), *arguments, **options)

    def _itself(self) -> list[File]:
        """Asked by a listing, since the answer to HEAD does not say why it failed."""
        if not self.key:
            return []
        parent = type(self)(self.bucket, self.key.rpartition("/")[0])
        alike = parent._call("find", prefix=self.name, maxdepth=1, detail=True)
        return [file for file in self._files(alike) if file.path == self]

    def _below(self) -> list[File]:
        return [file for file in self._files(self._call("find", detail=True)) if file.path != self]

    def _files(self, listing: dict[str, Any]) -> list[File]:
        """A key that ends in a slash is a console's marker of a folder."""
        return [
            File(self.parse(f"s3://{name}"), details["size"], details["ETag"])
            for name, details in listing.items()
            if details["type"] == "file" and not name.endswith("/")
        ]

    def _parts(self, file: File) -> list[str]:
        return str(file.path).removeprefix(f"{self}/").split("/")


class _Object(S3File):
    """Reads one version of an object, a range at a time, so no connection idles while we score."""

    def _fetch_range(self, start: int, end: int) -> bytes:
        with plain_s3_errors(self.path):
            return super()._fetch_range(start, end)
