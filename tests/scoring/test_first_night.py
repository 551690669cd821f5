"""A store's settings are fixed by its first post, and not by a run that stored none."""

import pytest

from tdsc.errors import InputError
from tdsc.maintenance.check import check_store
from tdsc.maintenance.purge import purge_posts
from tdsc.records import LABELS
from tdsc.scoring.merge_into_store import Ingestion
from tdsc.storage import storage_path
from tests.in_process import (
    CASES,
    assert_same_tables,
    read_table,
    score,
    staged_chunks,
    train,
    write_jsonl,
)

ROWS = [
    {"id": "1000000000001", "date": "2026-05-04T23:00Z", "text": "Marcus Bell is a terrible liar"},
    {"id": "1000000000002", "date": "2026-05-04T23:10Z", "text": "I love Dana Whitfield so much"},
]


@pytest.fixture
def posts(tmp_path):
    return write_jsonl(tmp_path / "posts.jsonl", ROWS)


@pytest.fixture
def crash(monkeypatch):
    """Return a function like `score`, whose run dies once its posts are scored."""

    def run(*arguments, **settings):
        with monkeypatch.context() as patch:
            patch.setattr(Ingestion, "merge", lambda _: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                score(*arguments, **settings)

    return run


def files_in(store):
    return {file.relative_to(store) for file in store.rglob("*") if file.is_file()}


def test_a_first_night_that_crashed_leaves_nothing_to_a_run_with_other_settings(
    posts, store, tmp_path, crash, tiny_bundle, caplog
):
    watchlist = str(CASES / "watchlist.yaml")
    crash([posts], store, model=str(tiny_bundle), targets=watchlist, timezone="Asia/Tokyo")
    assert staged_chunks(store)
    assert score([posts], store, keep_text=True).posts_reused == 0
    assert "have changed: model, timezone, keep_text, watchlist." in caplog.text
    score([posts], tmp_path / "fresh", keep_text=True)
    assert_same_tables(store, tmp_path / "fresh")
    assert files_in(store) == files_in(tmp_path / "fresh")
    assert check_store(storage_path(store)).faults == []


def test_a_first_night_that_crashed_is_resumed_with_the_same_settings(posts, store, crash):
    crash([posts], store, timezone="Asia/Tokyo")
    assert score([posts], store, timezone="Asia/Tokyo").posts_reused == 2


def test_posts_that_were_all_dropped_for_their_language_are_scored_by_another_model(
    store, tmp_path, config_for
):
    text = "Je ne voterai jamais pour Marcus Bell, c'est un menteur et tout le monde le sait"
    french = write_jsonl(tmp_path / "a.jsonl", [ROWS[0] | {"text": text}])
    first = score([french], store)
    assert (first.status, first.counts.skipped) == ("failed", {"other_language": 1})
    labels = [{"text": f"{text} {x}", "target": "Marcus Bell", "label": x} for x in LABELS]
    data = f"data.train={write_jsonl(tmp_path / 'labels.jsonl', labels)}", "data.dev_share=0"
    train(
        config_for("tdgru", *data, "data.recogniser=default", "data.passages=[]"),
        tmp_path / "french",
    )
    assert score([french], store, model=str(tmp_path / "french")).posts_scored == 1


def test_purges_outlast_a_change_of_settings_and_the_first_post_ends_such_changes(
    posts, store, tmp_path
):
    assert score([write_jsonl(tmp_path / "empty.jsonl", [])], store).status == "no_new_input"
    purge_posts(storage_path(store), [ROWS[0]["id"]])
    score([posts], store, timezone="Asia/Tokyo")
    [post] = read_table(store, "posts")
    assert (post["post_id"], str(post["date"])) == (ROWS[1]["id"], "2026-05-05")
    for purged in ([], [ROWS[1]["id"]]):
        if purged:
            assert purge_posts(storage_path(store), purged).posts == 1
        with pytest.raises(InputError, match="another timezone"):
            score([posts], store, timezone="UTC")
