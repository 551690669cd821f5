"""Requests to S3, with boto3's own credential chain and endpoint setting, and plain errors."""

import errno
from functools import cache
from typing import Any

import boto3
from botocore import exceptions
from botocore.config import Config

from tdsc.errors import InputError

_CREDENTIALS = "Check your AWS credentials, and their rights to this bucket"
_NETWORK = exceptions.HTTPClientError, exceptions.ConnectionError, exceptions.IncompleteReadError


class ConditionFailed(Exception):
    """The object is not as a request's If-Match or If-None-Match expects."""


@cache
def client() -> Any:
    settings = Config(connect_timeout=10)
    return boto3.Session().client("s3", config=settings)


def request(url: str, operation: str, **arguments: Any) -> dict[str, Any]:
    """The response, with any body read into bytes. `url` names the object in errors."""
    try:
        response = getattr(client(), operation)(**arguments)
        if "Body" in response:
            response["Body"] = response["Body"].read()
    except exceptions.ClientError as error:
        raise _translated(url, error.response) from error
    except _NETWORK as error:
        raise ConnectionError(errno.EIO, f"S3 does not answer ({error})", url) from error
    except exceptions.ParamValidationError as error:
        raise InputError(f"{url}: not an S3 address. Write s3://bucket/folder.") from error
    except (exceptions.BotoCoreError, ValueError) as error:
        raise InputError(f"{url}: {error}. Check your AWS credentials and settings.") from error
    return response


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
