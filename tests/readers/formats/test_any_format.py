"""Files of any format: bad lines, compression, damage, and unknown suffixes."""

import bz2
import gzip
import lzma
import random

import pytest

from tdsc.readers.formats.any_format import read_rows
from tdsc.readers.formats.column_lookup import find_columns
from tdsc.readers.formats.compression import zstd
from tdsc.readers.formats.rows import MAX_LINE_LENGTH, BadRow, FormatHints, Row


def read(path, content):
    path.write_bytes(content)
    with path.open("rb") as file:
        return list(read_rows(path.name, file, FormatHints(bool)))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        pytest.param(b'{"text": "cut sh', "not valid JSON", id="cut"),
        pytest.param(b"[1]", "not a JSON object", id="array"),
        pytest.param(b"[", "not valid JSON", id="start of an array"),
        pytest.param(b"12", "not a JSON object", id="number"),
        pytest.param(b'{"a":' * 100_000, "nested deeper", id="very deep"),
        pytest.param(b'{"a":' * 101 + b"1" + b"}" * 101, "nested deeper", id="deep"),
        pytest.param(b'{"text": "\xff"}', "not UTF-8", id="bytes"),
        pytest.param(b"x" * (MAX_LINE_LENGTH + 9), "longer than the limit", id="long"),
    ],
)
def test_a_bad_json_line_spoils_only_itself(tmp_path, line, cause):
    first, bad, last = read(tmp_path / "a.jsonl", b'{"n": 1}\n\n' + line + b'\n{"n": 2}')
    assert (first, bad.line, last) == (Row(1, {"n": 1}), 3, Row(4, {"n": 2}))
    assert cause in bad.cause


def test_a_unicode_line_separator_does_not_end_a_line(tmp_path):
    assert read(tmp_path / "a.jsonl", '{"a": "b\u2028c"}'.encode()) == [Row(1, {"a": "b\u2028c"})]


@pytest.mark.parametrize(("start", "between"), [(b"", b"\n"), (b"[", b",")])
@pytest.mark.parametrize(
    ("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)]
)
def test_a_cut_compressed_file_gives_its_good_part_and_one_bad_row(
    tmp_path, suffix, codec, start, between
):
    rng = random.Random(0)
    halves = [between.join(b'{"n": %f}' % rng.random() for _ in range(3_000)) for _ in "ab"]
    first, second = codec.compress(start + halves[0]), codec.compress(between + halves[1])
    assert len(read(tmp_path / f"a.JSON.{suffix}", first + second)) == 6_000
    *good, bad = read(tmp_path / f"a.JSON.{suffix}", first + second[: len(second) // 2])
    assert len(good) > 2_700
    assert all(isinstance(row, Row) for row in good)
    assert "cut short here" in bad.cause


@pytest.mark.parametrize("content", [b'{"a": "1", "b": "2"}', b"a\tb\n1\t2\n"])
def test_an_unknown_suffix_leaves_it_to_the_content(tmp_path, content):
    assert read(tmp_path / "a.txt", content)[0].fields == {"a": "1", "b": "2"}


def test_a_damaged_parquet_file_is_one_bad_row(tmp_path):
    assert [type(row) for row in read(tmp_path / "a.parquet", b"PAR1 no more")] == [BadRow]


def test_columns_match_in_any_case_and_spacing_in_the_order_asked():
    assert find_columns(["ID", "Tweet Id", "x"], ["tweet_id", "id"]) == ("Tweet Id", "ID")
