import gzip
import json
import time

import pandas as pd
import psutil
import pytest

from tdsc.errors import InputError
from tdsc.storage import storage_path
from tdsc.store.purge import purge_posts
from tests.in_process import SAMPLE, assert_same_tables, score, write_jsonl

POSTS = SAMPLE / "posts.jsonl"
ROWS = [json.loads(line) for line in POSTS.read_text().splitlines()]
PATIENCE = 300


def wait_for_staged_posts(process, store):
    deadline = time.monotonic() + PATIENCE
    while not list(store.glob("_work/*/staged/*.arrow")):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_two_workers_fill_the_store_that_one_process_does(start_tdsc, tmp_path):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    frame = pd.DataFrame(ROWS)
    frame[:20].to_csv(inbox / "a.csv.gz", sep="|", index=False)
    frame[15:30].to_parquet(inbox / "b.parquet")
    lines = [*map(json.dumps, ROWS[30:]), '{"id": "cut sh']
    (inbox / "c.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    (tmp_path / "two.yaml").write_text("workers: 2")

    process = start_tdsc("score", "inbox", "--output", "store", "--config", "two.yaml", "--json")
    out, err = process.communicate(timeout=PATIENCE)

    assert process.returncode == 0, err
    summary, alone = json.loads(out), score([POSTS], tmp_path / "alone", model="default")
    assert (summary["posts_read"], summary["posts_scored"]) == (54, 48)
    assert summary["skipped"] == {"duplicate": 5, "unreadable": 1}
    assert summary["mentions"] == alone.mentions
    assert_same_tables(tmp_path / "store", tmp_path / "alone")
    starting, *progress, dropped = err.splitlines()
    assert starting == "Starting workers"
    assert progress
    assert all(line.endswith(" posts") for line in progress), err
    assert "c.jsonl.gz, line 19: not valid JSON" in dropped


def test_a_killed_worker_or_an_unreadable_file_loses_no_other_post(start_tdsc, tmp_path):
    copies = (row | {"id": f"{row['id']}-{copy}"} for copy in range(100) for row in ROWS)
    posts = write_jsonl(tmp_path / "posts.jsonl", copies)
    (tmp_path / "broken.parquet").write_text("not Parquet")

    process = start_tdsc("score", posts, "broken.parquet", "--output", "store")
    wait_for_staged_posts(process, tmp_path / "store")
    family = psutil.Process(process.pid).children(recursive=True)
    [scorer, *_] = [child for child in family if child.name().startswith("ray::MapWorker")]
    scorer.kill()
    out, err = process.communicate(timeout=PATIENCE)

    assert process.returncode == 2, err
    assert "broken.parquet: set aside whole" in err.splitlines()[-1]
    assert "Posts scored   4,800\nPosts dropped  1 (1 unreadable)" in out
    assert "Most talked about on 2026-05-05" in out
    score([posts], tmp_path / "alone", model="default")
    assert_same_tables(tmp_path / "store", tmp_path / "alone")


def test_a_killed_run_is_finished_by_the_same_command(start_tdsc, tmp_path):
    copies = (row | {"id": f"{row['id']}-{copy}"} for copy in range(45) for row in ROWS)
    posts = write_jsonl(tmp_path / "posts.jsonl", copies)
    score([POSTS], tmp_path / "store", model="default")

    process = start_tdsc("score", posts, "--output", "store")
    wait_for_staged_posts(process, tmp_path / "store")
    with pytest.raises(InputError, match="another run is writing"):
        score([posts], tmp_path / "store", model="default")
    process.kill()
    process.wait()

    assert len(pd.read_parquet(tmp_path / "store" / "posts")) == len(ROWS)
    score([posts], tmp_path / "store", model="default")
    score([POSTS, posts], tmp_path / "alone", model="default")
    assert_same_tables(tmp_path / "store", tmp_path / "alone")


def test_workers_read_and_write_s3(start_tdsc, s3, tmp_path):
    storage_path(f"{s3}/inbox/a.jsonl.gz").write(gzip.compress(POSTS.read_bytes()))
    storage_path(f"{s3}/inbox/b.parquet").write(pd.DataFrame(ROWS).to_parquet())
    watchlist = tmp_path / "list.yaml"
    watchlist.write_text("targets: [{name: Marcus Bell, aliases: Bell}]")

    process = start_tdsc("score", f"{s3}/inbox", "--output", f"{s3}/store", "--targets", watchlist)
    out, err = process.communicate(timeout=PATIENCE)

    assert process.returncode == 0, err
    assert "48 duplicate" in out
    score([POSTS], tmp_path / "alone", targets=str(watchlist), model="default")
    assert_same_tables(f"{s3}/store", tmp_path / "alone")


def test_workers_rescore_from_the_kept_text_alone(start_tdsc, tmp_path):
    score([write_jsonl(tmp_path / "today.jsonl", ROWS)], tmp_path / "store", keep_text=True)
    purge_posts(storage_path(tmp_path / "store"), [ROWS[3]["id"]])
    (tmp_path / "today.jsonl").unlink()

    process = start_tdsc("rescore", "store", "--output", "new", "--json")
    out, err = process.communicate(timeout=PATIENCE)

    assert process.returncode == 0, err
    summary = json.loads(out)
    assert [summary[f"posts_{x}"] for x in ("scored", "from_store", "missing")] == [47, 47, 0]
    assert_same_tables(tmp_path / "new", tmp_path / "store")
