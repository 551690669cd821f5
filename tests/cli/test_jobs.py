"""How a job ends, where it needs no workers."""

import json
import sys

import pytest

from tdsc.cli import jobs
from tdsc.scoring import plan
from tdsc.storage import storage_path, working_copy
from tests.in_process import SAMPLE, score

POSTS = SAMPLE / "posts.jsonl"


@pytest.fixture
def nightly(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        working_copy.cache_clear()
        monkeypatch.setattr(sys, "argv", ["nightly.py", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_info:
            jobs.nightly()
        [line] = capsys.readouterr().out.splitlines()
        return exit_info.value.code, json.loads(line)

    yield run
    working_copy.cache_clear()


def test_a_night_with_no_new_input_says_so(nightly, tmp_path):
    score([POSTS], tmp_path / "store", model="default")
    status, summary = nightly(POSTS, "--output", "store", "--json")
    assert (status, summary["status"], summary["files_seen_before"]) == (0, "no_new_input", 1)


def test_a_night_ends_with_a_report_on_s3(nightly, s3):
    score([POSTS], f"{s3}/store", model="default")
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

    monkeypatch.setattr(plan, "plan_scoring", fail)
    summary = {"status": "failed", "error": "RuntimeError: out of memory"}
    assert nightly(POSTS, "--output", "store") == (1, summary)


@pytest.mark.parametrize("output", ["store", "../store", "{}/store"])
def test_an_output_in_a_jobs_working_copy_is_refused(nightly, monkeypatch, tmp_path, output):
    job = {"runtime_env": {"working_dir": "gcs://upload.zip"}}
    monkeypatch.setenv("RAY_JOB_CONFIG_JSON_ENV_VAR", json.dumps(job))
    status, summary = nightly(POSTS, "--output", output.format(tmp_path))
    assert status == 2
    assert "would vanish" in summary["error"]
