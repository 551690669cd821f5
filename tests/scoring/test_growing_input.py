"""A store that is given a file as it grows ends like one that is given the whole file."""

from random import Random

import pytest

from tdsc.errors import InputError
from tdsc.storage import storage_path
from tests.in_process import all_content, assert_same_tables, score, write_jsonl
from tests.scoring.unscored import deliver, purge

HEADER = "id,created_at,lang,text\n"


@pytest.fixture(autouse=True)
def frequent_bookmarks(monkeypatch):
    monkeypatch.setattr("tdsc.readers.file_reading.RECORDS_BETWEEN_BOOKMARKS", 5)


def rows(past):
    """Posts of one day, of which every other has no id, and every tenth a broken time."""
    lines = []
    for number in range(1, past):
        post_id = 10**12 + number if number % 2 else ""
        time = "2026-05-04T09:00:07Z" if number % 10 else "never"
        lines.append(f"{post_id},{time},en,post {number}\n")
    return "".join(lines)


def test_a_file_that_grows_by_parts_of_lines_fills_the_same_store(tmp_path, store):
    content, path = HEADER + rows(61), tmp_path / "a.csv"
    inside_a_last_cell = content.index("post 33") + len("post 3")
    for size in [
        inside_a_last_cell,
        *sorted(Random(0).sample(range(1_600, len(content)), 2)),
        None,
    ]:
        path.write_text(content[:size])
        summary = deliver(store, path)

    assert summary.counts.files[str(path)].start_line > 30
    assert summary.counts.posts_read == 60
    assert summary.counts.skipped == {"bad_time": 6, "duplicate": 54 - summary.posts_scored}
    deliver(tmp_path / "whole", path)
    assert_same_tables(store, tmp_path / "whole")
    [report] = (store / "set_aside").iterdir()
    assert report.read_text() == (tmp_path / "whole" / "set_aside" / report.name).read_text()


def test_a_purged_post_stays_out_when_its_file_grows(tmp_path, store):
    path = tmp_path / "a.csv"
    path.write_text(HEADER + rows(30))
    deliver(store, path)
    purge(store, str(10**12 + 17))
    path.write_text(HEADER + rows(32))

    assert deliver(store, path).posts_scored == 1
    assert "post 17" not in all_content(store)


@pytest.mark.slow
def test_a_grown_file_on_s3_is_read_from_its_bookmark(s3, store):
    path = f"{s3}/inbox/a.csv"
    for past in (30, 32):
        storage_path(path).write((HEADER + rows(past)).encode())
        summary = deliver(store, path)
    assert (summary.counts.files[path].start_line, summary.posts_scored) == (27, 1)


def test_a_grown_file_is_refused_with_another_id_column(tmp_path, store):
    posts = [
        {
            "id": f"post-{n}",
            "user": f"user-{n}",
            "date": "2026-05-04",
            "text": f"Bell won {n} seats",
        }
        for n in range(3)
    ]
    score([write_jsonl(tmp_path / "a.jsonl", posts[:2])], store, {"id": "user"})
    with pytest.raises(InputError, match="--id-column user, so with --id-column id its earlier"):
        score([write_jsonl(tmp_path / "a.jsonl", posts)], store, {"id": "id"})
    assert score([tmp_path / "a.jsonl"], store, {"id": "USER"}).posts_scored == 1
