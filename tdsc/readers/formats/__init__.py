"""The file formats, each read as rows of named fields: JSON, CSV, Parquet and Excel.

`any_format.read_rows` reads any of them, plain or compressed.
"""

from tdsc.readers.formats.any_format import read_rows  # noqa: F401 MOVED
from tdsc.readers.formats.detection import READERS, format_of  # noqa: F401 MOVED
