"""Parquet, a batch of rows at a time. A row's number stands for its line."""

from collections.abc import Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.readers.formats.rows import BadRow, Row, TableShape


def read_parquet(stream: BinaryIO, shape: TableShape) -> Iterator[Row | BadRow]:
    number = 0
    file = pq.ParquetFile(stream, pre_buffer=False, page_checksum_verification=True)
    for batch in file.iter_batches(batch_size=2048):
        try:
            rows = batch.to_pylist()
        except (ValueError, OverflowError):
            rows = [_convert(batch.slice(index, 1)) for index in range(len(batch))]
        for fields in rows:
            number += 1
            yield Row(number, fields) if fields else BadRow(number, "a value cannot be decoded")


def _convert(row: pa.RecordBatch) -> dict[str, object] | None:
    try:
        return dict(row.to_pylist()[0])
    except (ValueError, OverflowError):
        return None
