"""What a scheduler and a webhook learn of a job on a real cluster."""

import json
from pathlib import Path

import psutil
import pytest

from cluster.local import local_cluster
from tests.cluster.asking import ask
from tests.in_process import SAMPLE, all_content, copies_of_the_sample, score, write_jsonl
from tests.s3_proxy import serving
from tests.webhook_server import SECRET, Webhook


def driver_that_has_joined(cluster):
    drivers = [job["driver_info"] for job in ask(cluster, "jobs/") if job["submission_id"]]
    return drivers and drivers[0] and psutil.Process(int(drivers[0]["pid"]))


@pytest.mark.slow
def test_a_job_that_is_ended_tells_the_heads_webhook_and_keeps_its_address(
    submit, tmp_path, monkeypatch
):
    store = tmp_path / "store"
    score([SAMPLE / "posts.jsonl"], store)
    night = write_jsonl(tmp_path / "night.jsonl", copies_of_the_sample(500))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(Webhook()) as hook:
        monkeypatch.setenv("TDSC_WEBHOOK", hook.address)
        with local_cluster(tmp_path, head_cpus=1) as cluster:
            monkeypatch.delenv("TDSC_WEBHOOK")
            job = submit(cluster, "nightly", night, "--output", store)
            driver = job.wait_for(lambda: driver_that_has_joined(cluster))
            job.wait_for(lambda: (store / "_work").exists() and any((store / "_work").iterdir()))
            logs = Path(driver.environ()["HOME"], "ray/session_latest/logs")
            driver.terminate()
            status, log = job.finish()
            last_line = {"status": "failed", "error": "interrupted"}
            assert (status, json.loads(log[-1])) == ("FAILED", last_line), log
            [(*_, content)] = hook.received
            assert last_line.items() <= content.items()
            assert SECRET not in json.dumps(ask(cluster, "jobs/")) + all_content(store)
            files = [file for file in logs.rglob("*") if file.is_file()]
            assert files
            assert [file for file in files if SECRET.encode() in file.read_bytes()] == []
    assert json.loads((store / "runs.jsonl").read_text().splitlines()[-1])["error"] == "interrupted"
