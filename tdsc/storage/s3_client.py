"""The clients for S3, and their errors in plain words.

s3fs moves files, and boto3 makes the lease's conditional writes. Both take credentials and the
endpoint from botocore's usual chain.
"""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from aiohttp import ClientError
from botocore import exceptions
from botocore.config import Config
from s3fs import S3FileSystem
from s3fs.utils import FileExpired

from tdsc.errors import InputError

CONNECT_SECONDS = 10
READ_SECONDS = 60
ATTEMPTS = 5
LEASE_READ_SECONDS = 20
"""boto3's timeout is well within a lease, so that one lost answer does not cost the lock."""

_BAD_CREDENTIALS = (
    "ExpiredToken",
    "InvalidAccessKeyId",
    "InvalidToken",
    "RequestTimeTooSkewed",
    "SignatureDoesNotMatch",
    "TokenRefreshRequired",
)
_NETWORK_ERRORS = (
    exceptions.HTTPClientError,
    exceptions.ConnectionError,
    exceptions.IncompleteReadError,
    ClientError,
    TimeoutError,
)


class ConditionFailed(Exception):
    """The object is not as a request's If-Match or If-None-Match expects."""


@cache
def client() -> Any:
    """Return this process's boto3 client for S3."""
    import boto3

    config = Config(connect_timeout=CONNECT_SECONDS, read_timeout=LEASE_READ_SECONDS)
    return boto3.Session().client("s3", config=config)


@cache
def file_system() -> S3FileSystem:
    """Return this process's s3fs file system.

    It caches no listings, as other processes write to the same store.
    """
    files = S3FileSystem(use_listings_cache=False, skip_instance_cache=True)
    files.connect_timeout = CONNECT_SECONDS
    files.read_timeout = READ_SECONDS
    files.retries = ATTEMPTS
    return files


def request(url: str, operation: str, **arguments: Any) -> dict[str, Any]:
    """Send a boto3 operation, and return its response with any body read into bytes.

    A body that is cut off is requested again. boto3 itself retries other failures. `url` names the
    object in error messages.
    """

    def attempt() -> dict[str, Any]:
        response = getattr(client(), operation)(**arguments)
        return response | {"Body": response["Body"].read()} if "Body" in response else response

    with plain_s3_errors(url):
        for _ in range(ATTEMPTS - 1):
            with suppress(exceptions.ResponseStreamingError, exceptions.IncompleteReadError):
                return attempt()
        return attempt()


@contextmanager
def plain_s3_errors(url: str) -> Iterator[None]:
    """Turn the errors of boto3 and s3fs into ones that name the object and the remedy."""
    try:
        yield
    except FileExpired:
        raise FileNotFoundError(errno.ENOENT, "Replaced while it was read", url) from None
    except exceptions.ClientError as error:
        raise _translated(url, error) from error
    except _NETWORK_ERRORS as error:
        raise ConnectionError(errno.EIO, f"S3 does not answer ({error})", url) from error
    except OSError as error:
        if isinstance(error.__cause__, exceptions.ClientError):
            raise _translated(url, error.__cause__) from error
        if isinstance(error, FileNotFoundError) and not error.errno:
            raise FileNotFoundError(errno.ENOENT, "No such object", url) from None
        raise
    except exceptions.ParamValidationError as error:
        raise InputError(f"{url}: not an S3 address. Write s3://bucket/folder.") from error
    except (exceptions.BotoCoreError, ValueError) as error:
        raise InputError(f"{url}: {error}. Check your AWS credentials and settings.") from error


def _translated(url: str, error: exceptions.ClientError) -> Exception:
    """Return the exception to raise for an error that S3 answered with.

    A refusal of one object or prefix gives PermissionError. Bad credentials affect all objects, and
    give InputError.
    """
    response = error.response
    operation = error.operation_name
    code = response["Error"].get("Code", "")
    status = response["ResponseMetadata"]["HTTPStatusCode"]
    if code == "NoSuchBucket":
        return InputError(f"{url}: no such bucket. Check its name, or create it.")
    if status == 404:
        return FileNotFoundError(errno.ENOENT, "No such object", url)
    if status in (409, 412):
        return ConditionFailed(url)
    if status == 401 or code in _BAD_CREDENTIALS:
        return InputError(f"{url}: S3 refuses access ({code}). Check your AWS credentials.")
    if code == "InvalidObjectState":
        return PermissionError(errno.EACCES, "S3 has archived it, and it must be restored", url)
    if status == 403 or (status == 400 and code.startswith("KMS.")):
        return PermissionError(errno.EACCES, f"S3 refuses access: {code} on {operation}", url)
    if status == 501:
        return OSError(errno.ENOSYS, "This server lacks a part of S3 that tdsc needs", url)
    return OSError(errno.EIO, f"S3 fails with {code}: {response['Error'].get('Message')}", url)
