"""`ray job submit` against a real head with no other nodes."""

import json
import tempfile
from pathlib import Path
from urllib.error import HTTPError

import psutil
import pytest

from cluster import upload_size
from cluster.local import local_cluster
from tests.cluster.asking import ask
from tests.in_process import ROOT, SAMPLE, assert_same_tables, score


@pytest.mark.slow
def test_the_nightly_job_runs_from_its_upload_and_ends_with_a_summary(
    submit, tmp_path, monkeypatch
):
    long_folder = tmp_path / ("T" * 50)  # as TMPDIR is on macOS, and too long for a socket's path
    long_folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(long_folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    with local_cluster(tmp_path / "unused", head_cpus=2) as cluster:
        arguments = "tdsc/sample/posts.jsonl", "--config", "configs/nightly.yaml", "--output"
        job = submit(cluster, "nightly", *arguments, tmp_path / "store", upload="--working-dir=.")
        status, log = job.finish()
        summary = json.loads(log[-1])
        assert (status, summary["status"], summary["posts_scored"]) == ("SUCCEEDED", "scored", 48)
        assert any(line.endswith("100% 48 posts") for line in log)
        assert not any("\x1b" in line or "\r" in line for line in log)

        [posts] = json.loads((tmp_path / "store" / "ledger.json").read_text())
        upload = Path(posts).parents[2]
        assert not upload.is_relative_to(ROOT)
        assert (upload / "tdsc/shipped/default/bundle.json").exists()

        status, log = submit(cluster, "nightly", *arguments, tmp_path / "store").finish()
        assert (status, "jobs/upload.yaml sends" in log[-1]) == ("FAILED", True)
        status, log = submit(
            cluster, "nightly", SAMPLE / "posts.jsonl", *arguments[1:], tmp_path / "store"
        ).finish()
        assert (status, json.loads(log[-1])["skipped"]) == ("SUCCEEDED", {"duplicate": 48})

        status, log = submit(cluster, "nightly", *arguments, "store").finish()
        assert (status, json.loads(log[-1])["status"]) == ("FAILED", "failed")
        assert "would vanish" in json.loads(log[-1])["error"]

        (tmp_path / "large").mkdir()
        (tmp_path / "large/weights").write_bytes(bytes(100 * 2**20))
        too_large = f"--working-dir={tmp_path / 'large'}"
        assert submit(cluster, "nightly", upload=too_large).process.wait() != 0
        assert sum(bool(job["submission_id"]) for job in ask(cluster, "jobs/")) == 4
        assert upload_size.main([too_large]) == 2

        addresses = {
            connection.laddr.ip.removeprefix("::ffff:")
            for process in psutil.Process().children(recursive=True)
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE
            for connection in process.net_connections("tcp")
            if connection.status == psutil.CONN_LISTEN
        }
        assert addresses == {"127.0.0.1"}
        with pytest.raises(HTTPError, match=r"40[13]"):
            ask(cluster | {"RAY_AUTH_TOKEN": "wrong"}, "jobs/")

    watchlist = ROOT / "configs" / "watchlists" / "us-2020.yaml"
    options = {"targets": str(watchlist), "timezone": "America/New_York"}
    score([SAMPLE / "posts.jsonl"], tmp_path / "alone", model="default", **options)
    assert_same_tables(tmp_path / "store", tmp_path / "alone")
