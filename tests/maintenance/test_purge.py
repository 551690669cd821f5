"""A purge or a notice removes the posts that it names and their retweets, and no others."""

import json
import shutil

import pytest

from tdsc.cli.running import run
from tdsc.maintenance.mend import mend_store
from tdsc.storage import storage_path
from tests.in_process import CASES, all_content, read_table, texts_in, tweet_id, write_jsonl
from tests.readers.exports import COMMENT, STATUS, SUBMISSION, URI, event
from tests.scoring.unscored import deliver, purge, rescore

HEADER = "id,date,author,text"
DAY, TIME = "2026-05-04", "2026-05-04T10:00:00Z"
TWEET = tweet_id(TIME, 1)


@pytest.fixture
def purge_command(tmp_path, store, capsys):
    """Return a function that runs `tdsc purge`, and returns its status and all that it said."""

    def command(*ids):
        (tmp_path / "ids.txt").write_text("\n".join(ids))
        ending = run(["purge", str(store), "--ids", str(tmp_path / "ids.txt")])
        return ending.status, " ".join(f"{capsys.readouterr().err} {ending.cause}".split())

    return command


@pytest.mark.parametrize("step", [1, -1])
def test_a_notice_leaves_another_tables_row_with_that_id(tmp_path, write_csv, store, step):
    ids = ["1", "2", "1467810369", STATUS["id"], COMMENT["id"]]
    tables = [
        write_csv("a.csv", HEADER, [(post_id, DAY, "ann", f"Row {post_id}") for post_id in ids]),
        write_csv("b.csv", "id,created_utc,author,body", [(1, DAY, "bob", "A comment")]),
    ]
    notices = [COMMENT | {"id": post_id, "body": "[deleted]"} for post_id in ("1", COMMENT["id"])]
    notices += [{"delete": {"status": {"id_str": post_id}}} for post_id in ids[1:3]]
    notices += [event("delete", STATUS["id"])]
    for files in [tables, [write_jsonl(tmp_path / "notices.jsonl", notices)]][::step]:
        deliver(store, *files)
    assert len(texts_in(store)) == 6


def test_a_purge_takes_only_retweets_that_name_the_author(write_csv, store, purge_command):
    rows = [
        (1, TIME, "ann", "Vote Bell today"),
        (2, TIME, "cat", "RT @bob: Vote Bell today"),
        (3, TIME, "dan", "RT @Ann: Vote Bell today"),
        (4, TIME, "eve", "RT @ann: Vote Be…"),
        (5, TIME, "fay", "RT @bob: Vote Be…"),
        (6, TIME, "bob", "Vote Bell today"),
    ]
    deliver(store, write_csv("a.csv", HEADER, rows))
    status, said = purge_command("1")
    assert [post["post_id"] for post in read_table(store, "posts")] == ["2", "4", "5", "6"]
    assert status == 0
    assert "4 (2026-05-04): left in the store. tdsc cannot know" in said
    assert "2 (" not in said
    assert "5 (" not in said


def test_the_handle_of_an_x_account_finds_its_retweets(tmp_path, write_csv, store):
    tweets = [
        {"id": tweet_id(TIME, n), "author_id": f"1{n}", "created_at": TIME, "text": f"Vote {n}"}
        for n in (1, 2)
    ]
    page = {"data": tweets, "includes": {"users": [{"id": "11", "username": "Ann"}]}}
    retweets = write_csv("a.csv", HEADER, [(n, TIME, "cat", f"RT @ann: Vote {n}") for n in (1, 2)])
    deliver(store, write_jsonl(tmp_path / "a.jsonl", [page]), retweets)
    purged = purge(store, *(tweet["id"] for tweet in tweets))
    assert (texts_in(store), purged.doubts.retweets) == (["RT @ann: Vote 2"], ["2 (2026-05-04)"])


def test_a_label_that_the_store_lacks_bans_nothing(write_csv, store, purge_command):
    deliver(store, write_csv("a.csv", HEADER, [(1, DAY, "ann", "Rain")]))
    status, said = purge_command("3")
    assert (status, "No stored post has the id 3" in said) == (0, True)
    assert deliver(store, write_csv("b.csv", HEADER, [(3, DAY, "bob", "Sun")])).posts_scored == 1


def test_a_label_purges_one_post_or_none(write_csv, store):
    deliver(store, write_csv("a.csv", HEADER, [(1, DAY, "ann", "Biden is good")]))
    assert purge(store, "1").posts == 1
    rows = [(1, DAY, "carl", "Biden is good and kind"), (7, DAY, "ann", "Biden is good")]
    assert deliver(store, write_csv("b.csv", HEADER, rows)).counts.skipped == {"purged": 1}
    again = purge(store, "1")  # as a nightly job would, with the same list
    assert (again.posts, texts_in(store)) == (0, ["Biden is good and kind"])
    [(with_suffix, _)] = map(str.split, again.shared["1"])
    assert purge(store, with_suffix).posts == 1


def test_a_label_that_two_files_gave_to_two_posts_purges_neither(write_csv, store):
    rows = [(DAY, "ann", "Rain"), (DAY, "bob", "Sun")]
    files = [
        write_csv(f"{first}.csv", HEADER, [(n, *row) for n, row in enumerate(rows, first)])
        for first in (1, 2)
    ]
    deliver(store, *files)
    purged = purge(store, "2", "3")
    assert (list(purged.shared), len(purged.shared["2"])) == (["2"], 2)
    assert texts_in(store) == ["Rain"]


def test_a_post_with_a_date_and_no_id_stays_out_in_another_zone(write_csv, store, tmp_path):
    rows = [(DAY, "ann", "Secret one"), (DAY, "", "Secret two"), (DAY, "bob", "Rain")]
    deliver(store, write_csv("a.csv", "date,author,text", rows))
    purge(
        store, *(post["post_id"] for post in read_table(store, "posts") if "Secret" in post["text"])
    )
    assert rescore(store, tmp_path / "new", timezone="Asia/Tokyo").missing == 0
    assert texts_in(tmp_path / "new") == ["Rain"]
    assert "Secret" not in all_content(tmp_path / "new")


def test_after_a_mend_a_purge_says_which_retweets_it_cannot_know(write_csv, store, tmp_path):
    rows = [(TWEET, TIME, "ann", "Vote Bell today", ""), (2, TIME, "bob", "RT @ann: Vo…", TWEET)]
    deliver(store, write_csv("a.csv", f"{HEADER},retweet_id", rows))
    (store / "records" / f"{DAY}.parquet").unlink()
    mend_store(storage_path(store))
    assert purge(store, TWEET).doubts.retweets == [f"2 ({DAY})"]
    assert rescore(store, tmp_path / "new").missing == 0
    assert texts_in(tmp_path / "new") == []


@pytest.mark.parametrize("step", [1, -1])
def test_a_boost_goes_with_an_original_that_was_never_stored(tmp_path, store, step):
    boost = STATUS | {"id": "116515872768000999", "uri": f"{URI}9/activity", "reblog": STATUS}
    for number, row in enumerate([boost, event("delete", STATUS["id"])][::step]):
        deliver(store, write_jsonl(tmp_path / f"{number}.jsonl", [row]))
    assert texts_in(store) == []


def test_a_submission_is_purged_by_its_id_as_the_export_has_it(tmp_path, store):
    rows = [SUBMISSION, SUBMISSION | {"id": "1twice", "title": "Two"}, COMMENT | {"id": "1twice"}]
    deliver(store, write_jsonl(tmp_path / "a.jsonl", rows))
    purged = purge(store, SUBMISSION["id"], "1twice")
    assert (purged.posts, purged.unmet, list(purged.shared)) == (1, [], ["1twice"])
    assert deliver(store, shutil.copy(tmp_path / "a.jsonl", tmp_path / "b.jsonl")).posts_scored == 0


@pytest.mark.parametrize("step", [1, -1])
def test_a_submission_or_an_account_that_its_author_deleted_is_purged(tmp_path, store, step):
    names = ["reddit-submission-deleted.jsonl", "jetstream-account-deleted.jsonl"]
    lines = [(CASES / "exports" / name).read_text().splitlines() for name in names]
    posts, deletions = ([json.loads(of_file[n]) for of_file in lines] for n in (0, 1))
    other = posts[1] | {"did": posts[1]["did"] + "b"}
    paused = {"did": other["did"], "kind": "account", "account": {"status": "deactivated"}}
    for number, rows in enumerate([[*posts, other], [*deletions, paused]][::step]):
        deliver(store, write_jsonl(tmp_path / f"{number}.jsonl", rows))
    assert [post["post_id"].split("/")[2] for post in read_table(store, "posts")] == [other["did"]]


def test_a_night_of_only_a_reddit_deletion_is_no_failure(tmp_path, store):
    digits = COMMENT | {"id": "1234567", "name": "t1_1234567", "body": "Its id is all digits"}
    deliver(store, write_jsonl(tmp_path / "a.jsonl", [COMMENT, digits]))
    for number, row in enumerate([COMMENT, digits | {"edited": 1777999999}]):
        night = write_jsonl(tmp_path / f"{number}.jsonl", [row | {"body": "[deleted]"}])
        assert run(["score", str(night), "--output", str(store), "--engine", "local"]).status == 0
    assert texts_in(store) == []


def test_a_line_that_was_purged_while_it_was_cut_stays_out_when_it_is_whole(tmp_path, store):
    path, whole = tmp_path / "a.csv", f"{HEADER}\n1,{DAY},ann,Rain\n2,{DAY},bob,Secret words\n"
    path.write_text(whole[:-4])
    deliver(store, path)
    purge(store, "2")
    path.write_text(whole)
    rescore(store, tmp_path / "new")
    deliver(store, path)
    assert texts_in(store) == texts_in(tmp_path / "new") == ["Rain"]


def test_a_retweet_from_days_before_a_post_is_of_another(write_csv, store):
    rows = [
        (1, TIME, "sam", "Bell must go"),
        (2, "2026-05-04T11:00:00Z", "cat", "RT @sam: Bell must go"),
        (3, "2026-05-07T10:00:00Z", "sam", "Bell must go"),
    ]
    deliver(store, write_csv("a.csv", HEADER, rows))
    assert purge(store, "3").posts == 1
    assert purge(store, "1").posts == 2


def test_a_reddit_purge_casts_no_doubt_on_retweets(tmp_path, write_csv, store):
    comment = COMMENT | {"author": "[deleted]"}
    retweet = write_csv("a.csv", HEADER, [(1, "2030-01-01", "cat", "RT @ann: Vote Be…")])
    deliver(store, write_jsonl(tmp_path / "a.jsonl", [comment]), retweet)
    purged = purge(store, COMMENT["id"])
    assert (purged.posts, purged.doubts.retweets) == (1, [])


@pytest.mark.parametrize("author", ["ann{}", ""])
@pytest.mark.parametrize("step", [1, -1])
def test_a_copy_with_its_seconds_set_to_zero_adds_nothing(write_csv, store, author, step):
    def export(name, seconds):
        rows = [
            (n, f"{DAY} 10:01:{second:02}", author.format(n), "Go")
            for n, second in enumerate(seconds)
        ]
        return write_csv(name, HEADER, rows)

    for file in [export("a.csv", [0, 0, 17, 17, 40]), export("cut.csv", [0] * 5)][::step]:
        deliver(store, file)
        assert len(texts_in(store)) == 5


def test_nor_does_it_bring_a_purged_post_back(write_csv, store):
    deliver(store, write_csv("a.csv", HEADER, [(TWEET, "2026-05-04T10:00:17Z", "ann", "Secret")]))
    purge(store, TWEET)
    cut = write_csv("b.csv", HEADER, [("2.05124E+18", f"{DAY} 10:00:00", "ann", "Secret")])
    assert deliver(store, cut).counts.skipped == {"purged": 1}
