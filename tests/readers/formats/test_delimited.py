"""CSV and TSV files, sound and broken."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsc.readers.formats.delimited import read_delimited
from tdsc.readers.formats.rows import BadRow, FormatHints, Row

TEXTS = st.lists(st.sampled_from([*"ab ,;|\t\"'\n\u2028é🎉", "\r\n"]), max_size=12).map("".join)


def read(content):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return list(read_delimited(stream, FormatHints(lambda cells: {"id", "text"} <= set(cells))))


@given(
    texts=st.lists(TEXTS, min_size=1, max_size=6),
    separator=st.sampled_from(",;\t|"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    top=st.sampled_from(["", "\ufeff", "Posts, May 2026\n\n", "sep=;\r\n"]),
)
def test_whatever_the_csv_module_writes_is_read_back(texts, separator, ending, quoting, top):
    rows = [{"id": str(index), "text": text} for index, text in enumerate(texts)]
    file = io.StringIO()
    writer = csv.DictWriter(
        file, ["id", "text"], delimiter=separator, lineterminator=ending, quoting=quoting
    )
    writer.writeheader()
    writer.writerows(rows)
    assert [row.fields for row in read(top + file.getvalue())] == rows


def test_empty_rows_and_repeated_headers_are_passed_over():
    assert read("id,text\n\n,\n1,one\nid,text\n2,two") == [
        Row(4, {"id": "1", "text": "one"}),
        Row(6, {"id": "2", "text": "two"}, is_open=True),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'2,"never closed', "a quote is left open"),
        (b"2,one, two", "3 fields under a header of 2"),
        (b"2,caf\xe9", "not UTF-8"),
    ],
)
def test_a_bad_line_spoils_only_itself(line, cause):
    first, bad, *rest = read(b"id,text\n1,a\n" + line + b'\n3,"c"\n4,d\n')
    assert isinstance(bad, BadRow)
    assert bad.line == 3
    assert cause in bad.cause
    assert [row.fields["text"] for row in (first, *rest)] == ["a", "c", "d"]


def test_a_last_line_that_is_cut_short_is_bad():
    assert read("id,text,time\n1,half a po") == [BadRow(2, "the last line is cut short")]


def test_a_last_line_with_no_break_is_open_however_its_last_value_looks():
    rows = read("text,id\n" + "a,1243239428241448961\n" * 6 + "a,12432")
    assert [row.is_open for row in rows] == [False] * 6 + [True]


def test_typed_files_need_no_strict_quoting():
    assert read('id,text\n1, "a, b"\n')[0].fields["text"] == "a, b"
    assert [row.fields["text"] for row in read('id, text\n1, a\n2, "b"\n')] == ["a", "b"]
    assert read('id\ttext\n1\t"No" she said\n')[0].fields["text"] == '"No" she said'
