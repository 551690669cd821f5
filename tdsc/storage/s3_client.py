"""The clients for S3, and their errors in plain words.

s3fs moves files, and boto3 makes the lease's conditional writes. Both take credentials and the
endpoint from botocore's usual chain.
"""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from aiohttp import ClientError
from botocore import exceptions
from botocore.config import Config
from s3fs import S3FileSystem
from s3fs.utils import FileExpired

from tdsc.errors import InputError

CONNECT_SECONDS, READ_SECONDS = 10, 60

_CREDENTIALS = "Check your AWS credentials, and their rights to this bucket"
_NETWORK = (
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
    import boto3

    return boto3.Session().client("s3", config=Config(connect_timeout=CONNECT_SECONDS))


@cache
def file_system() -> S3FileSystem:
    """It keeps no listings, as other processes write to the same store."""
    files = S3FileSystem(use_listings_cache=False, skip_instance_cache=True)
    files.connect_timeout, files.read_timeout, files.retries = CONNECT_SECONDS, READ_SECONDS, 3
    return files


def request(url: str, operation: str, **arguments: Any) -> dict[str, Any]:
    """A boto3 response, with any body read into bytes."""
    with plain_errors(url):
        response = getattr(client(), operation)(**arguments)
        if "Body" in response:
            response["Body"] = response["Body"].read()
    return response


@contextmanager
def plain_errors(url: str) -> Iterator[None]:
    """Turns the errors of boto3 and s3fs into ones that name the object and the remedy."""
    try:
        yield
    except FileExpired:
        raise FileNotFoundError(errno.ENOENT, "Replaced while it was read", url) from None
    except exceptions.ClientError as error:
        raise _translated(url, error.response) from error
    except _NETWORK as error:
        raise ConnectionError(errno.EIO, f"S3 does not answer ({error})", url) from error
    except OSError as error:
        if isinstance(error.__cause__, exceptions.ClientError):
            raise _translated(url, error.__cause__.response) from error
        if isinstance(error, FileNotFoundError) and not error.errno:
            raise FileNotFoundError(errno.ENOENT, "No such object", url) from None
        raise
    except exceptions.ParamValidationError as error:
        raise InputError(f"{url}: not an S3 address. Write s3://bucket/folder.") from error
    except (exceptions.BotoCoreError, ValueError) as error:
        raise InputError(f"{url}: {error}. Check your AWS credentials and settings.") from error


def _translated(url: str, response: dict[str, Any]) -> Exception:
    code, status = response["Error"].get("Code"), response["ResponseMetadata"]["HTTPStatusCode"]
    if code == "NoSuchBucket":
        return InputError(f"{url}: no such bucket. Check its name, or create it.")
    if status == 404:
        return FileNotFoundError(errno.ENOENT, "No such object", url)
    if status in (409, 412):
        return ConditionFailed(url)
    if status in (401, 403) or code in ("ExpiredToken", "InvalidToken"):
        return InputError(f"{url}: S3 refuses access ({code}). {_CREDENTIALS}.")
    return OSError(errno.EIO, f"S3 fails with {code}: {response['Error'].get('Message')}", url)
