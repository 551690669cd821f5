"""How a job ends, where it needs no workers."""

import json
import logging
import os
import shutil
import signal
import sys

import pytest

from tdsc.cli import jobs, running, webhook
from tdsc.maintenance.check import check_store
from tdsc.scoring import preflight
from tdsc.scoring.merge_into_store import Ingestion
from tdsc.storage import storage_path, working_copy
from tests.in_process import (
    CASES,
    SAMPLE,
    all_content,
    assert_same_tables,
    copies_of_the_sample,
    score,
    staged_chunks,
    write_jsonl,
)
from tests.s3_proxy import serving
from tests.s3_server import free_ports
from tests.webhook_server import PATHS, SECRET, Webhook

POSTS = SAMPLE / "posts.jsonl"
ROWS = copies_of_the_sample(1)
EMPTY = [row | {"id": f"empty-{row['id']}", "text": ""} for row in ROWS]


@pytest.fixture
def nightly(monkeypatch, capsys, tmp_path):
    """Return a function that runs the nightly job, and gives its exit status and last line."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TDSC_WEBHOOK", raising=False)

    def run(*arguments):
        working_copy.cache_clear()
        monkeypatch.setattr(sys, "argv", ["nightly.py", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_info:
            jobs.nightly()
        printed = capsys.readouterr()
        assert SECRET not in printed.out + printed.err
        [line] = printed.out.splitlines()
        return exit_info.value.code, json.loads(line)

    yield run
    working_copy.cache_clear()


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first") / "store"
    score([POSTS], folder)
    return folder


@pytest.fixture
def store(first_night, tmp_path):
    return shutil.copytree(first_night, tmp_path / "store")


def runs_of(store):
    return [json.loads(line) for line in (store / "runs.jsonl").read_text().splitlines()]


def test_a_night_with_no_new_input_says_so(nightly, store):
    status, summary = nightly(POSTS, "--output", "store", "--json")
    assert (status, summary["status"], summary["files_seen_before"]) == (0, "no_new_input", 1)


def test_a_night_ends_with_a_report_on_s3(nightly, s3):
    score([POSTS], f"{s3}/store")
    status, summary = nightly(POSTS, "--output", f"{s3}/store", "--report", f"{s3}/report.html")
    assert (status, summary["warnings"]) == (0, [])
    assert b"Sentiment to 5 May 2026" in storage_path(f"{s3}/report.html").read()


def test_a_report_that_is_no_page_is_refused_before_any_work(nightly, tmp_path):
    status, summary = nightly(POSTS, "--output", "store", "--report", "store/store.json")
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "End its name with .html" in summary["error"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["gone", "--output", "store"], "gone: no such file"), ([POSTS], "Missing option '--output'")],
)
def test_a_failure_is_named_in_the_summary(nightly, arguments, cause):
    status, summary = nightly(*arguments)
    assert (status, summary["status"]) == (2, "failed")
    assert cause in summary["error"]


@pytest.mark.parametrize(
    "message", ["out of memory\nadvice", 'ray::task()\n  File "a.py", line 1\n\x1b[1mout of memory']
)
def test_an_unforeseen_error_is_named_too(nightly, monkeypatch, message):
    def fail(*arguments):
        raise RuntimeError(message)

    monkeypatch.setattr(preflight, "plan_scoring", fail)
    summary = {"status": "failed", "error": "RuntimeError: out of memory"}
    assert nightly(POSTS, "--output", "store") == (1, summary)


@pytest.mark.parametrize("output", ["store", "../store", "{}/store"])
def test_an_output_in_a_jobs_working_copy_is_refused(nightly, monkeypatch, tmp_path, output):
    job = {"runtime_env": {"working_dir": "gcs://upload.zip"}}
    monkeypatch.setenv("RAY_JOB_CONFIG_JSON_ENV_VAR", json.dumps(job))
    status, summary = nightly(POSTS, "--output", output.format(tmp_path))
    assert status == 2
    assert "would vanish" in summary["error"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["build/posts.jsonl"],
        [POSTS, "--model", "build/bundle"],
        [POSTS, "--targets", "build/list.yaml"],
        [POSTS, "--config", "build/night.yaml"],
    ],
)
def test_a_file_that_a_job_lacks_may_be_missing_from_its_upload(
    nightly, monkeypatch, first_night, arguments
):
    job = {"runtime_env": {"working_dir": "gcs://upload.zip"}}
    monkeypatch.setenv("RAY_JOB_CONFIG_JSON_ENV_VAR", json.dumps(job))
    _, summary = nightly(*arguments, "--output", first_night.parent / "new")
    assert ".gitignore and .rayignore" in summary["error"]


@pytest.mark.parametrize("arguments", [["--timezone", "Mars"], ["--encoding", "runes"]])
def test_the_upload_is_not_blamed_for_what_is_no_file(nightly, monkeypatch, first_night, arguments):
    job = {"runtime_env": {"working_dir": "gcs://upload.zip"}}
    monkeypatch.setenv("RAY_JOB_CONFIG_JSON_ENV_VAR", json.dumps(job))
    _, summary = nightly(POSTS, *arguments, "--output", first_night.parent / "new")
    assert "no such" in summary["error"]
    assert "upload" not in summary["error"]


def test_the_score_command_fails_too_if_it_drops_all_new_records(store, tmp_path):
    night = write_jsonl(tmp_path / "night.jsonl", EMPTY)
    ending = running.run(["score", str(night), "--output", str(store)])
    assert (ending.status, "dropped (48 empty_text)" in ending.cause) == (2, True)


@pytest.mark.parametrize("repeats", [False, True])
def test_a_night_that_drops_all_new_records_fails_and_so_does_its_retry(
    nightly, store, tmp_path, repeats
):
    night = write_jsonl(tmp_path / "night.jsonl", EMPTY)
    copies = [shutil.copy(POSTS, tmp_path)] if repeats else []
    status, summary = nightly(night, *copies, "--output", store)
    assert (status, summary["status"]) == (2, "failed")
    assert "48 empty_text" in summary["error"]
    assert nightly(night, *copies, "--output", store)[1]["error"] == summary["error"]
    assert [run["status"] for run in runs_of(store)] == ["scored", "failed", "failed"]


def test_a_failed_nights_records_do_not_count_against_the_next(nightly, store, tmp_path):
    (tmp_path / "inbox").mkdir()
    write_jsonl(tmp_path / "inbox/monday.jsonl", EMPTY)
    assert nightly("inbox", "--output", store)[1]["status"] == "failed"
    write_jsonl(tmp_path / "inbox/tuesday.jsonl", [*ROWS[:3], EMPTY[0]])
    assert nightly("inbox", "--output", store)[1]["status"] == "scored"
    assert runs_of(store)[-1]["dropped"] == 1 / 4
    assert nightly("inbox", "--output", store)[1]["status"] == "no_new_input"


def test_records_that_were_dropped_before_fail_no_later_night(nightly, store, tmp_path):
    night = write_jsonl(tmp_path / "night.jsonl", [*ROWS[:3], *EMPTY[:2]])
    assert nightly(night, "--output", store)[1]["status"] == "scored"
    os.utime(night, (0, 0))
    others = shutil.copy(night, "copy.jsonl"), write_jsonl(tmp_path / "empty.jsonl", [])
    status, summary = nightly(night, *others, "--output", store)
    assert (status, summary["status"], summary["posts_read"]) == (0, "no_new_input", 10)
    write_jsonl(night, [*ROWS[:3], *EMPTY])
    assert nightly(night, "--output", store)[1]["status"] == "failed"


def test_a_file_that_grows_is_not_blamed_again_for_what_it_lost(nightly, store, tmp_path):
    def grown_by(*rows):
        night = write_jsonl(tmp_path / "growing.jsonl", [*ROWS, *EMPTY, *rows])
        return nightly(night, "--output", store)[1]["status"]

    score([write_jsonl(tmp_path / "growing.jsonl", [*ROWS, *EMPTY])], store)
    assert grown_by(ROWS[0]) == "no_new_input"
    assert grown_by(ROWS[0], ROWS[1] | {"id": "new", "text": "Marcus Bell won"}) != "failed"
    assert (runs_of(store)[-1]["posts"], runs_of(store)[-1]["dropped"]) == (1, 0)
    assert grown_by(ROWS[0], ROWS[1], EMPTY[0] | {"id": "newer"}) == "failed"


def test_a_night_of_nothing_but_a_collectors_errors_has_a_warning(nightly, store, tmp_path):
    night = write_jsonl(tmp_path / "night.jsonl", [{"errors": [{"title": "Unauthorized"}]}])
    status, summary = nightly(night, "--output", store)
    assert (status, summary["status"]) == (0, "scored_with_warnings")
    assert "have no post" in runs_of(store)[-1]["warnings"][0]


def test_the_report_opens_with_a_night_that_set_a_file_aside(nightly, store, tmp_path):
    damaged = tmp_path / "night.jsonl.gz"
    damaged.write_bytes(b"\x1f\x8b\x08 no archive")
    assert nightly(damaged, "--output", store, "--report", "report.html")[0] == 2
    header = (tmp_path / "report.html").read_text().partition("</header>")[0]
    assert "The latest run failed" in header


def test_a_night_with_warnings_has_its_own_status(nightly, store, tmp_path):
    night = write_jsonl(tmp_path / "a.jsonl", [{"date": "2099-01-01", "text": ROWS[0]["text"]}])
    status, summary = nightly(night, "--output", store)
    assert (status, summary["status"]) == (0, "scored_with_warnings")
    assert runs_of(store)[-1]["warnings"] == summary["warnings"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone"], "gone: no such file"),
        ([POSTS, "--timezone", "Asia/Tokyo"], "another timezone"),
        ([POSTS, "--time-zone"], "No such option"),
        ([POSTS, "--engine", "none"], "--engine"),
    ],
)
def test_a_refused_night_leaves_a_trace(nightly, store, first_night, arguments, cause):
    assert nightly(*arguments, f"--output={store}")[0] == 2
    first, refused = runs_of(store)
    assert (first["status"], refused["status"], refused["posts"]) == ("scored", "failed", 0)
    assert cause in refused["error"]
    assert check_store(storage_path(store)).faults == []
    assert_same_tables(store, first_night)


def test_the_report_shows_a_failed_night_but_not_its_message(nightly, store, tmp_path):
    nightly("an-inbox-that-is-gone", "--output", store)
    nightly(POSTS, "--output", store, "--report", "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "the nightly job failed" in page
    assert "an-inbox-that-is-gone" not in page


def test_a_trace_quotes_no_input(nightly, store, tmp_path):
    (tmp_path / "a.csv").write_text("a private remark,2026-05-04\nanother,2026-05-04\n")
    _, summary = nightly("a.csv", "--text-column", "words", "--output", store)
    assert "a private remark" in summary["error"]
    assert "lacks a column" in runs_of(store)[-1]["error"]
    assert "a private remark" not in all_content(store)


def test_a_night_that_sets_a_file_aside_leaves_one_trace_and_no_quote(nightly, store, tmp_path):
    (tmp_path / "a.csv").write_text("text,date\nhello,a private remark\n")
    status, summary = nightly("a.csv", "--output", store)
    assert (status, summary["status"], len(summary["files_set_aside"])) == (2, "failed", 1)
    assert [run["status"] for run in runs_of(store)] == ["scored", "failed"]
    assert "a private remark" not in all_content(store) + json.dumps(summary)


@pytest.mark.parametrize("cause", ["RuntimeError", "interrupted"])
def test_a_night_that_is_cut_off_leaves_a_trace_and_its_chunks(
    nightly, store, tmp_path, monkeypatch, cause
):
    def fail(ingestion):
        if cause == "interrupted":
            assert signal.getsignal(signal.SIGTERM) != signal.SIG_DFL
            signal.raise_signal(signal.SIGTERM)
        raise RuntimeError(ROWS[0]["text"])

    night = write_jsonl(tmp_path / "night.jsonl", ROWS)
    with monkeypatch.context() as patch:
        patch.setattr(Ingestion, "merge", fail)
        assert nightly(night, "--output", store)[1]["status"] == "failed"
    assert runs_of(store)[-1]["error"] == cause
    assert staged_chunks(store)
    assert nightly(night, "--output", store)[1]["posts_reused"] == 48


def test_no_trace_is_left_where_another_run_writes_or_no_store_is(nightly, store, tmp_path):
    with storage_path(store).locked():
        assert "another run" in nightly(POSTS, "--output", store)[1]["error"]
    assert len(runs_of(store)) == 1
    nightly("gone", "--output", "new")
    assert not (tmp_path / "new").exists()


def test_a_later_night_takes_its_settings_from_the_store(nightly, tmp_path, tiny_bundle):
    settings = {"timezone": "Asia/Tokyo", "keep_text": True, "keep_columns": ["author"]}
    settings["targets"] = str(shutil.copy(CASES / "watchlist.yaml", tmp_path))
    settings["model"] = str(shutil.copytree(tiny_bundle, tmp_path / "bundle"))
    first = write_jsonl(tmp_path / "first.jsonl", ROWS)
    score([first, POSTS], tmp_path / "whole", **settings)
    score([first], tmp_path / "store", **settings)
    shutil.rmtree(tmp_path / "bundle")
    (tmp_path / "watchlist.yaml").unlink()
    assert nightly(POSTS, "--output", "store")[1]["posts_scored"] == 48
    assert_same_tables(tmp_path / "store", tmp_path / "whole")

    (tmp_path / "store/watchlist.yaml").write_text("targets: [{name: Marcus Bell}]")
    assert "watchlist.yaml: missing or damaged" in nightly(POSTS, "--output", "store")[1]["error"]


@pytest.fixture
def hook(nightly, monkeypatch):
    """Yield a webhook server on loopback, which the nightly job posts to without pauses."""
    monkeypatch.setattr(webhook, "SECONDS_BEFORE_EACH_ATTEMPT", (0, 0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(Webhook()) as server:
        monkeypatch.setenv("TDSC_WEBHOOK", f"{server.address}\n")
        yield server


@pytest.mark.parametrize("posts", [POSTS, "gone"])
def test_a_webhook_gets_the_last_line_and_stays_secret(nightly, hook, store, posts, caplog):
    caplog.set_level(logging.DEBUG, "urllib3")
    _, summary = nightly(posts, "--output", store)
    [(path, content_type, content)] = hook.received
    assert (path, content_type) == (f"/{SECRET}", "application/json")
    assert summary.items() <= content.items()
    assert SECRET not in caplog.text + all_content(store)


@pytest.mark.parametrize("service", PATHS)
def test_a_chat_service_shows_the_nights_line(nightly, hook, monkeypatch, service):
    with serving(Webhook(service)) as chat:
        monkeypatch.setenv("TDSC_WEBHOOK", chat.address)
        _, summary = nightly("gone", "--output", "store")
    assert (len(chat.received), "webhook_error" in summary) == (1, False)
    [line] = chat.shown
    assert line.replace("`", "") == f"tdsc's nightly run for store FAILED. {summary['error']}"


def test_a_summary_that_is_refused_is_followed_by_the_line_alone(nightly, hook):
    hook.statuses = [413]
    assert "webhook_error" not in nightly("gone", "--output", "store")[1]
    keys = [("text" in content, "error" in content) for *_, content in hook.received]
    assert keys == [(True, True), (True, False)]


@pytest.mark.parametrize(
    ("statuses", "fault"),
    [([503, 429, 200], ""), ([500] * 3, "500"), ([404], "404"), ([400] * 2, "400"), ([302], "302")],
)
def test_a_webhook_is_tried_again_where_that_may_help(nightly, hook, statuses, fault):
    hook.statuses = [*statuses]
    _, summary = nightly("gone", "--output", "store")
    assert len(hook.received) == len(statuses)
    assert summary.get("webhook_error", "")[-3:] == fault


@pytest.mark.parametrize(
    ("address", "fault"),
    [
        ("http://user:{secret}@127.0.0.1:{port}/{secret}", "does not answer"),
        ("127.0.0.1/{secret}", "not an http"),
        ("http://127.0.0.1:{secret}/", "not an http"),
    ],
)
def test_a_broken_webhook_fails_no_night_and_stays_secret(
    nightly, hook, store, monkeypatch, address, fault
):
    monkeypatch.setenv("TDSC_WEBHOOK", address.format(secret=SECRET, port=free_ports(1)[0]))
    status, summary = nightly(POSTS, "--output", store)
    assert (status, summary["status"]) == (0, "no_new_input")
    assert fault in summary["webhook_error"]
