"""`ray job submit` against a real head with no other nodes."""

import json
from pathlib import Path
from urllib.error import HTTPError

import psutil
import pytest

from cluster.local import local_cluster
from tests.cluster.asking import ask
from tests.in_process import ROOT, SAMPLE, assert_same_tables, score


@pytest.mark.slow
def test_the_nightly_job_runs_from_its_upload_and_ends_with_a_summary(submit, tmp_path):
    with local_cluster(tmp_path / "unused", head_cpus=2) as cluster:
        arguments = "tdsc/sample/posts.jsonl", "--config", "configs/nightly.yaml", "--output"
        status, log = submit(cluster, "nightly", *arguments, tmp_path / "store").finish()
        summary = json.loads(log[-1])
        assert (status, summary["status"], summary["posts_scored"]) == ("SUCCEEDED", "scored", 48)
        assert any(line.endswith("100% 48 posts") for line in log)
        assert not any("\x1b" in line or "\r" in line for line in log)

        [posts] = json.loads((tmp_path / "store" / "ledger.json").read_text())
        upload = Path(posts).parents[2]
        assert not upload.is_relative_to(ROOT)
        assert (upload / "tdsc/shipped/default/bundle.json").exists()
        assert sum(path.stat().st_size for path in upload.rglob("*")) < 85 * 2**20

        status, log = submit(cluster, "nightly", *arguments, "store").finish()
        assert (status, json.loads(log[-1])["status"]) == ("FAILED", "failed")
        assert "would vanish" in json.loads(log[-1])["error"]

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
