"""The command line: argument parsing and printing, nothing else."""

import errno
import io
import sys

from tdsc.cli.commands import app
from tdsc.cli.terminal import note
from tdsc.errors import InputError

_WRONG_PATH = (PermissionError, FileNotFoundError, NotADirectoryError, IsADirectoryError)
_STORAGE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOLCK, errno.EROFS)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="tdsc")
    except InputError as error:
        note(f"tdsc: {error}")
        sys.exit(2)
    except _WRONG_PATH as error:
        if error.filename is None:
            raise
        note(f"tdsc: {error.filename}: {error.strerror}. Check the path and its permissions.")
        sys.exit(2)
    except OSError as error:
        if error.errno not in _STORAGE_FAULTS:
            raise
        where = f"{error.filename}: " if error.filename else ""
        note(f"tdsc: {where}{error.strerror}. Nothing is lost: mend that, and run this again.")
        sys.exit(1)
