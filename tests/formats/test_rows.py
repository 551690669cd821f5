import gzip
import random

import pytest

from tdsc.formats import read_rows
from tdsc.formats.rows import MAX_LINE_LENGTH, BadRow, Row, find_columns


def read(path, content):
    path.write_bytes(content)
    with path.open("rb") as file:
        return list(read_rows(path, file, lambda cells: True))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        pytest.param(b'{"text": "cut sh', "not valid JSON", id="cut"),
        pytest.param(b"[1, 2]", "not a JSON object", id="array"),
        pytest.param(b"[", "an array", id="start of an array"),
        pytest.param(b"12", "not a JSON object", id="number"),
        pytest.param(b'{"a":' * 100_000, "not valid JSON", id="deep"),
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


def test_a_cut_gzip_gives_its_good_part_and_one_bad_row(tmp_path):
    rng = random.Random(0)
    whole = gzip.compress(b"".join(b'{"n": %f}\n' % rng.random() for _ in range(9_000)))
    *good, bad = read(tmp_path / "a.JSONL.gz", whole[: len(whole) // 2])
    assert len(good) > 3_000
    assert all(isinstance(row, Row) for row in good)
    assert "damaged from here on" in bad.cause


def test_a_damaged_parquet_file_is_one_bad_row(tmp_path):
    assert [type(row) for row in read(tmp_path / "a.parquet", b"PAR1 no more")] == [BadRow]


def test_columns_match_in_any_case_and_spacing_in_the_order_asked():
    assert find_columns(["ID", "Tweet Id", "x"], ["tweet_id", "id"]) == ("Tweet Id", "ID")
