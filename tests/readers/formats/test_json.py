"""JSON files: one object a line, arrays, and indented values."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsc.readers.formats.any_format import read_rows
from tdsc.readers.formats.rows import MAX_LINE_LENGTH, BadRow, FormatHints, Row

TEXTS = st.text('ab {}[],"\\\n\u2028é🎉', max_size=8)
VALUES = st.recursive(TEXTS | st.integers() | st.none(), lambda items: st.lists(items, max_size=2))
OBJECTS = st.lists(st.dictionaries(TEXTS, VALUES, min_size=1, max_size=3), max_size=4)
SPELLINGS = {
    "lines": lambda objects: "\r\n".join(map(json.dumps, objects)),
    "array": json.dumps,
    "indented array": lambda objects: json.dumps(objects, indent=2, ensure_ascii=False),
    "indented objects": lambda objects: "".join(json.dumps(item, indent="\t") for item in objects),
    "an array a line": lambda objects: "\n".join(json.dumps([item]) for item in objects),
    "archive": lambda objects: f"\ufeffwindow.YTD.tweets.part0 = {json.dumps(objects, indent=1)};",
}
POSTS = [{"id": number, "user": {"id": 1}, "text": "word " * 40} for number in range(1_000)]


def read(content):
    return list(
        read_rows("a.json", io.BufferedReader(io.BytesIO(content.encode())), FormatHints(bool))
    )


@given(OBJECTS, st.sampled_from(sorted(SPELLINGS)))
def test_every_spelling_gives_the_same_objects(objects, spelling):
    assert [row.fields for row in read(SPELLINGS[spelling](objects))] == objects


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_long_file_that_is_cut_gives_all_before_the_cut(spelling):
    content = SPELLINGS[spelling](POSTS)
    *good, bad = read(content[:-30])
    assert [row.fields for row in good] == POSTS[:-1]
    assert isinstance(bad, BadRow)


def test_a_broken_element_of_an_indented_array_spoils_only_itself():
    rows = read(json.dumps(POSTS, indent=2).replace('"id": 500,', '"id": 500'))
    assert [row.line for row in rows] == list(range(2, 7_002, 7))
    assert [row.fields for row in rows if isinstance(row, Row)] == POSTS[:500] + POSTS[501:]


def test_an_array_may_be_longer_than_a_record():
    texts = ["x" * (MAX_LINE_LENGTH // 2)] * 3 + ["x" * MAX_LINE_LENGTH]
    *good, bad = read(json.dumps([{"text": text} for text in texts]))
    assert [type(row) for row in good] == [Row] * 3
    assert "longer than the limit" in bad.cause
