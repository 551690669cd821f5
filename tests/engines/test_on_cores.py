"""Scoring on this machine's cores, with real worker processes."""

import json
import os
import signal
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

from tdsc.config.scoring import EngineConfig
from tdsc.engines.on_cores import CoresEngine
from tdsc.engines.process_pool import ProcessPool, WorkerDied
from tests.cluster.asking import wait_for
from tests.in_process import (
    SAMPLE,
    assert_same_tables,
    copies_of_the_sample,
    rescore,
    score,
    staged_chunks,
    write_jsonl,
)


def workers_of(process):
    return [child for child in process.children() if "spawn_main" in " ".join(child.cmdline())]


def have_ended(processes):
    return not any(x.is_running() and x.status() != psutil.STATUS_ZOMBIE for x in processes)


def take_ten_posts_for_a_worker(monkeypatch):
    monkeypatch.setattr("tdsc.readers.chunks.CHUNK_RECORDS", 10)
    monkeypatch.setattr("tdsc.engines.on_cores.RECORDS_FOR_A_WORKER", 10)


@pytest.fixture
def on_cores():
    with ExitStack() as stack:
        yield CoresEngine(EngineConfig(workers=2), stack)


def test_a_pool_passes_errors_on_replaces_dead_workers_and_stops_busy_ones():
    with closing(ProcessPool(1)) as pool:
        first = pool.submit(os.getpid).result()
        with pytest.raises(FileNotFoundError, match="nowhere"):
            pool.submit(open, "nowhere").result()
        assert pool.submit(os.getpid).result() == first != os.getpid()

        os.kill(first, signal.SIGKILL)
        second = pool.submit(os.getpid).result()
        assert second != first
        left_behind = Path(pool.submit(tempfile.mkdtemp).result())
        pool.submit(time.sleep, 1_000)
    assert not psutil.pid_exists(second)
    assert not left_behind.exists()


@pytest.mark.slow
def test_work_that_kills_every_worker_is_given_up():
    with closing(ProcessPool(1)) as pool, pytest.raises(WorkerDied, match="4 workers in a row"):
        pool.submit(os._exit, 9).result()


def test_a_small_input_starts_no_worker(on_cores, store):
    assert score([SAMPLE / "posts.jsonl"], store, using=on_cores).posts_scored == 48
    assert not workers_of(psutil.Process())


@pytest.mark.slow
def test_two_workers_fill_the_store_that_one_process_does(on_cores, tmp_path, monkeypatch):
    posts = write_jsonl(tmp_path / "a.jsonl", copies_of_the_sample(1) * 2)
    score([posts], tmp_path / "alone")
    take_ten_posts_for_a_worker(monkeypatch)
    monkeypatch.setattr("tdsc.store.merging.update.POSTS_OF_A_LARGE_DAY", 30)  # several parts

    summary = score([posts], tmp_path / "store", using=on_cores)

    assert len(workers_of(psutil.Process())) == 2
    assert (summary.posts_given_to_model, summary.counts.skipped) == (48, {"duplicate": 48})
    assert_same_tables(tmp_path / "store", tmp_path / "alone")


@pytest.mark.slow
def test_workers_rescore_the_posts_that_a_store_has_kept(on_cores, tmp_path, monkeypatch):
    posts = write_jsonl(tmp_path / "a.jsonl", copies_of_the_sample(1))
    score([posts], tmp_path / "old", keep_text=True)
    posts.unlink()
    take_ten_posts_for_a_worker(monkeypatch)

    assert rescore(tmp_path / "old", tmp_path / "new", using=on_cores).from_store == 48

    assert len(workers_of(psutil.Process())) == 2
    assert_same_tables(tmp_path / "new", tmp_path / "old")


@pytest.mark.slow
def test_a_run_outlasts_ctrl_c_a_kill_and_a_dead_worker(start_tdsc, store, tmp_path):
    rows = [
        row | {"text": f"{row['text']} {number}"}
        for number, row in enumerate(copies_of_the_sample(400))
    ]
    posts = write_jsonl(tmp_path / "posts.jsonl", rows)
    (tmp_path / "two.yaml").write_text("workers: 2")

    def start_scoring():
        """Start the command, and return it with its workers once they have finished a chunk."""
        finished = len(staged_chunks(store))
        command = "score", posts, "--output", store, "--model", "fast", "--config", "two.yaml"
        run = start_tdsc(*command, "--json")
        wait_for(lambda: len(staged_chunks(store)) > finished and workers_of(run), 0.02)
        return run, workers_of(run)

    run, workers = start_scoring()
    os.killpg(run.pid, signal.SIGINT)
    _, err = run.communicate(timeout=60)
    assert (run.returncode, "Traceback" in err, have_ended(workers)) == (130, False, True)

    run, workers = start_scoring()
    run.kill()
    wait_for(lambda: have_ended(workers), 0.02)

    finished = len(staged_chunks(store))
    run, workers = start_scoring()
    workers[0].kill()
    out, err = run.communicate(timeout=300)
    assert run.returncode == 0, err
    summary = json.loads(out)
    assert summary["posts_reused"] == 19_200 - summary["posts_given_to_model"] > 0
    assert summary["chunks_reused"] <= finished
    score([posts], tmp_path / "alone")
    assert_same_tables(store, tmp_path / "alone")
