"""The decompression of gzip, bzip2, xz and Zstandard files."""

import bz2
import gzip
import lzma
import sys
from collections.abc import Callable
from io import BufferedReader
from pathlib import PurePath
from typing import Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # zstd --long

DECOMPRESSORS: dict[str, Callable[[BufferedReader], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    **dict.fromkeys([".zst", ".zstd"], lambda file: zstd.open(file, options=_LONG_WINDOW)),
}
"""For each suffix, the function that opens a compressed stream."""


def decompressed(name: str, file: BufferedReader) -> BufferedReader:
    """Return a stream of the file's decompressed bytes, or `file` if its name shows it is plain."""
    decompress = DECOMPRESSORS.get(PurePath(name.lower()).suffix)
    return decompress(file) if decompress else file
