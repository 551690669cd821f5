"""The errors that a corrupt or truncated file raises, and the bad row that tells the user."""

import lzma
import re
import zlib
from zipfile import BadZipFile

import pyarrow as pa

from tdsc.readers.formats.compression import zstd
from tdsc.readers.formats.rows import BadRow

DAMAGE_ERRORS = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    pa.ArrowException,
    BadZipFile,
)


def bad_row_for_damage(error: Exception, line: int, was_sound: bool) -> BadRow:
    """Return the bad row that tells the user that a file is corrupt or cut short at `line`.

    `error` is what reading it raised. A checksum fails only after the wrong bytes were read, so
    damage rejects the earlier rows too. An early end does not, if none of them was bad
    (`was_sound`): the file may still be being written.
    """
    if isinstance(error, EOFError) and was_sound:
        return BadRow(
            line, "the file is cut short here; wait until it is fully written, or fetch it again"
        )
    # A library's message may go on to quote the file's bytes.
    cause = re.split(r"[:(.\n]| 0x", str(error))[0].strip()
    remedy = "check that its name ends in the right suffix, or fetch it again"
    return BadRow(line, f"the file is damaged ({cause}); {remedy}", spoils_file=True)
