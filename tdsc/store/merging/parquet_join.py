"""Joins Parquet files into one by copying their row groups, without decoding any value.

A Parquet file is a mark, its row groups, and a footer that says where in the file those lie. Row
groups can be moved as they are, if the footer's offsets move with them. pyarrow can join footers
but cannot change an offset, so that is done here, in the footer's encoding: Thrift's compact
protocol, with the fields of parquet.thrift in apache/parquet-format.
"""

from collections.abc import Iterable, Mapping
from io import BytesIO
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

_MARK = b"PAR1"
_BYTES_OF_A_LENGTH = 4

_Field = tuple[int, ...]
"""A field of the footer, by its number and those of the fields that it lies in, outermost first."""

_ROW_GROUP = (4,)
_COLUMN_CHUNK = (*_ROW_GROUP, 1)
_COLUMN_METADATA = (*_COLUMN_CHUNK, 3)
_ORDINAL = (*_ROW_GROUP, 7)
_OFFSETS = {
    (*_ROW_GROUP, 5),  # file_offset
    (*_COLUMN_CHUNK, 2),  # file_offset
    (*_COLUMN_METADATA, 9),  # data_page_offset
    (*_COLUMN_METADATA, 11),  # dictionary_page_offset
}

_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(1, 13)


def join_parquet(files: Iterable[bytes], target: BinaryIO) -> None:
    """Write the rows of one or more Parquet files to the empty `target`, as one file.

    They must have one schema, and neither a page index nor Bloom filters. Only one of them is in
    memory at a time.
    """
    target.write(_MARK)
    footers: list[pq.FileMetaData] = []
    for file in files:
        content = memoryview(file)
        footer_end = len(content) - len(_MARK) - _BYTES_OF_A_LENGTH
        footer_start = footer_end - int.from_bytes(content[footer_end : -len(_MARK)], "little")
        footer = bytes(content[footer_start:footer_end])
        if footers:
            shifts = dict.fromkeys(_OFFSETS, target.tell() - len(_MARK))
            shifts[_ORDINAL] = sum(earlier.num_row_groups for earlier in footers)
            footer = _FooterShifter(footer, shifts).shifted()
        length = len(footer).to_bytes(_BYTES_OF_A_LENGTH, "little")
        footers.append(pq.read_metadata(pa.BufferReader(_MARK + footer + length + _MARK)))
        target.write(content[len(_MARK) : footer_start])
    whole, *rest = footers
    for later in rest:
        whole.append_row_groups(later)
    without_rows = pa.BufferOutputStream()
    whole.write_metadata_file(without_rows)
    target.write(without_rows.getvalue()[len(_MARK) :])


class _FooterShifter:
    """Copies a footer value by value, and adds the `shifts` to some of its integer fields."""

    def __init__(self, footer: bytes, shifts: Mapping[_Field, int]) -> None:
        self._source = BytesIO(footer)
        self._copy = bytearray()
        self._shifts = shifts

    def shifted(self) -> bytes:
        """Return the changed footer."""
        self._copy_struct(())
        return bytes(self._copy)

    def _copy_struct(self, within: _Field) -> None:
        """Copy fields up to the zero that ends them.

        A field starts with a byte that has its type, and how much greater its number is than the
        last one's. If that does not fit, the number follows in full.
        """
        number = 0
        while header := self._copy_bytes(1)[0]:
            step, kind = divmod(header, 16)
            number = number + step if step else self._copy_integer() // 2
            if kind not in (_TRUE, _FALSE):  # whose type is their value
                self._copy_value(kind, (*within, number))

    def _copy_value(self, kind: int, field: _Field) -> None:
        """Copy a field's value, or one item of a field that is a list."""
        if kind in (_I16, _I32, _I64):
            self._copy_integer(field)
        elif kind in (_TRUE, _FALSE, _BYTE):
            self._copy_bytes(1)
        elif kind == _DOUBLE:
            self._copy_bytes(8)
        elif kind == _BINARY:
            self._copy_bytes(self._copy_integer())
        elif kind == _STRUCT:
            self._copy_struct(field)
        elif kind == _LIST:
            size, kind_of_items = divmod(self._copy_bytes(1)[0], 16)
            for _ in range(size if size < 15 else self._copy_integer()):
                self._copy_value(kind_of_items, field)
        else:
            raise ValueError(f"A Parquet footer has a value of the unexpected type {kind}.")

    def _copy_integer(self, field: _Field = ()) -> int:
        """Copy an integer, with its shift if `field` has one, and return it as it is written.

        It is written seven bits to a byte, the lowest first. A signed one that is not negative is
        written as twice its value. An offset of 0 stands for none, and stays so.
        """
        value, bits, has_more = 0, 0, True
        while has_more:
            byte = self._source.read(1)[0]
            value |= (byte & 0x7F) << bits
            bits, has_more = bits + 7, byte > 0x7F
        is_absent = not value and field in _OFFSETS
        rest = value if is_absent else value + 2 * self._shifts.get(field, 0)
        while rest > 0x7F:
            self._copy.append(rest & 0x7F | 0x80)
            rest >>= 7
        self._copy.append(rest)
        return value

    def _copy_bytes(self, size: int) -> bytes:
        """Copy so many bytes as they are, and return them."""
        content = self._source.read(size)
        self._copy += content
        return content
