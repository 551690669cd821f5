"""A store that an earlier release filled has texts that today's readers would repair."""

import pytest

from tdsc.analysis.name_recall import recall_of
from tdsc.readers import row_to_post
from tdsc.storage import storage_path
from tdsc.store.merging import update
from tdsc.store.reader import Store
from tests.in_process import read_table, score, write_jsonl
from tests.scoring.unscored import purge, rescore

TIME = "2026-05-04T10:00:00Z"
ROWS = [
    {"date": TIME, "author": "ann", "text": "We canâ€™t back Marcus Bell"},
    {"id": "7", "date": TIME, "author": "bo", "text": "Marcus Bell<br>lied to us"},
    {"id": "8", "date": TIME, "author": "cy", "text": "Secret: we donâ€™t want Marcus Bell"},
]
LATER = [
    {"date": TIME, "author": "di", "text": f"RT @cy: {ROWS[2]['text']}"},
    {"date": TIME, "author": "ed", "text": "They wonâ€™t back Marcus Bell"},
]


def score_as_before(tmp_path, monkeypatch, keep_text):
    with monkeypatch.context() as older:
        older.setattr(update, "RULES_VERSION", 2)
        older.setattr(row_to_post, "repair_text", lambda text, is_cell: text)
        score([write_jsonl(tmp_path / "a.jsonl", ROWS)], tmp_path / "old", keep_text=keep_text)
    purge(tmp_path / "old", "8")
    return tmp_path / "old"


@pytest.fixture
def old(tmp_path, monkeypatch):
    return score_as_before(tmp_path, monkeypatch, keep_text=True)


def test_a_names_recall_counts_them_by_their_texts_in_the_input(tmp_path, monkeypatch):
    store = Store.open(storage_path(score_as_before(tmp_path, monkeypatch, keep_text=False)))
    assert recall_of(store, store.days(), ["marcus bell"])["marcus bell"].posts == 2


def texts_of(store):
    return sorted(post["text"] for post in read_table(store, "posts"))


def test_none_counts_twice_or_outlives_its_purge_and_a_rescore_repairs_them(old, tmp_path):
    renumbered = [row | {"id": str(number)} for number, row in enumerate(ROWS + LATER, 20)]
    score([write_jsonl(tmp_path / "b.jsonl", renumbered)], old, keep_text=True)
    new_post = "They won’t back Marcus Bell"
    assert texts_of(old) == [ROWS[1]["text"], new_post, ROWS[0]["text"]]
    rescore(old, tmp_path / "new")
    repaired = ["Marcus Bell\nlied to us", new_post, "We can’t back Marcus Bell"]
    assert texts_of(tmp_path / "new") == repaired
