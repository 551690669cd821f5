"""Running a command, and turning its errors into an exit status and a one-line message.

Whatever goes wrong, the last line on standard error names the cause.
"""

import errno
import io
import re
import sys
import traceback
from collections.abc import Sequence
from typing import NamedTuple

from tdsc.cli.app import app
from tdsc.cli.terminal import note
from tdsc.errors import InputError, RecordsRefused
from tdsc.storage import working_copy

SUCCESS = 0
FAILURE = 1
WRONG_INPUT = 2

_WRONG_PATH_ERRORS = (PermissionError, FileNotFoundError, NotADirectoryError, IsADirectoryError)
_STORAGE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOLCK, errno.EROFS)
_MISSING_LOCAL_PATH = re.compile(r"(?!s3://).*no such (file|folder|bundle)", re.IGNORECASE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_UNREADABLE_INPUT = "the input lacks a column, or has no post that can be read"


class Ending(NamedTuple):
    """How a command ended: its exit status, and the message that says why it failed.

    There is no `cause` after success or an interrupt.
    """

    status: int
    cause: str | None = None


def run(arguments: Sequence[str]) -> Ending:
    """Run the command line `tdsc ARGUMENTS...` in this process, and return how it ended."""
    ending, _ = run_with_safe_cause(arguments)
    return ending


def run_with_safe_cause(arguments: Sequence[str]) -> tuple[Ending, str | None]:
    """Run a command, and return how it ended and an error message that is safe to keep in a store.

    A store's log must not quote posts, so the safe message stands in for one that may. For a crash
    it is the error's type. It is None where the ending's own message quotes no post.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(list(arguments), prog_name="tdsc")
    except SystemExit as system_exit:
        return _ending_of_exit(system_exit), None
    except Exception as error:
        safe_cause = _UNREADABLE_INPUT if isinstance(error, RecordsRefused) else None
        ending = _ending_of_expected_error(error)
        if ending is None:
            traceback.print_exc()
            ending = Ending(FAILURE, _crash_in_one_line(error))
            safe_cause = type(error).__name__
        note(f"tdsc: {ending.cause}")
        return ending, safe_cause
    return Ending(SUCCESS), None


def _ending_of_exit(system_exit: SystemExit) -> Ending:
    """Return the status that typer exited with, and its message if the arguments were wrong."""
    status = system_exit.code if isinstance(system_exit.code, int) else FAILURE
    # The argument parser exits while it handles its own error, which it has printed.
    format_usage_error = getattr(system_exit.__context__, "format_message", None)
    return Ending(status, format_usage_error() if format_usage_error else None)


def _ending_of_expected_error(error: Exception) -> Ending | None:
    """Return the exit status and message for wrong input, a wrong path or a storage fault.

    Any other error is a crash, and gives None.
    """
    if isinstance(error, InputError):
        return Ending(WRONG_INPUT, _with_upload_hint(str(error)))
    if not isinstance(error, OSError):
        return None
    fault = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, _WRONG_PATH_ERRORS) and error.filename:
        cause = f"{fault}. Check the path and its permissions."
        return Ending(WRONG_INPUT, _with_upload_hint(cause))
    if error.errno in _STORAGE_FAULTS:
        return Ending(FAILURE, f"{fault}. Nothing is lost: mend that, and run this again.")
    return None


def _with_upload_hint(cause: str) -> str:
    """Return the error message, with a hint added if a Ray job cannot find a local file.

    The user sees the file in the checkout, and may not know that a job runs on an uploaded copy.
    """
    if working_copy() and _MISSING_LOCAL_PATH.match(cause):
        return (
            f"{cause} A Ray job has only the files that were uploaded with it. jobs/upload.yaml "
            "sends jobs/ and configs/, and no upload has what .gitignore and .rayignore list. "
            "Move the file to jobs/, or put it on S3."
        )
    return cause


def _crash_in_one_line(error: Exception) -> str:
    """Return the error's type and the line of its message that names the cause.

    That is the first line, or the last if the message holds a traceback, as a Ray worker's does.
    """
    lines = _COLOUR_CODE.sub("", str(error)).strip().splitlines() or [""]
    has_traceback = any(line.lstrip().startswith("File ") for line in lines)
    cause = lines[-1] if has_traceback else lines[0]
    return f"{type(error).__name__}: {cause}"
