"""Both jobs on Ray. These tests share one Ray, in this process."""

import gc
import gzip
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from copy import copy
from importlib import import_module

import pandas as pd
import psutil
import pyarrow as pa
import pytest
import torch
import yaml

import tdsc
from tdsc.bundle.save_and_load import load_bundle
from tdsc.cli.commands.train import train
from tdsc.config import TrainConfig, load_config
from tdsc.config.scoring import EngineConfig
from tdsc.errors import InputError
from tdsc.maintenance.purge import purge_posts
from tdsc.report.page import write_report
from tdsc.storage import storage_path
from tdsc.store.merging import update
from tdsc.training.member import MemberTraining
from tests import in_process
from tests.cluster.asking import wait_for
from tests.in_process import (
    LOCAL,
    ROOT,
    SAMPLE,
    assert_same_tables,
    copies_of_the_sample,
    read_table,
    rescore,
    score,
    staged_chunks,
    write_jsonl,
)
from tests.readers import exports
from tests.s3_server import WEED

POSTS = SAMPLE / "posts.jsonl"
ROWS = copies_of_the_sample(1)


@pytest.fixture(scope="module")
def on_ray(request, tmp_path_factory):
    """Yield an engine with two workers, on a private Ray that can reach S3 if a test needs it."""
    from tdsc.engines.on_ray.cluster import ray_cluster
    from tdsc.engines.on_ray.score import RayEngine

    selected = [test for test in request.session.items if test.path == request.path]
    uses_s3 = WEED and any("s3" in test.fixturenames for test in selected)
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        for name in [name for name in os.environ if name.startswith(("AWS_", "RAY_ADDRESS"))]:
            patch.delenv(name)
        for name, value in (request.getfixturevalue("s3_environment") if uses_s3 else {}).items():
            patch.setenv(name, value)
        patch.setenv("RAY_AUTH_TOKEN", "0" * 64)
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("too-long-for-the-path-of-a-socket")))
        stack.enter_context(ray_cluster())
        yield RayEngine(EngineConfig(workers=2), stack)


def test_two_workers_fill_the_store_that_one_process_does(on_ray, tmp_path, monkeypatch, caplog):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    frame = pd.DataFrame(ROWS)
    frame[:20].to_csv(inbox / "a.csv.gz", sep="|", index=False)
    frame[15:30].to_parquet(inbox / "b.parquet")
    lines = [*map(json.dumps, ROWS[30:]), '{"id": "cut sh']
    (inbox / "c.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    score([write_jsonl(tmp_path / "a.jsonl", ROWS)], tmp_path / "alone", model="default")

    monkeypatch.setattr(update, "POSTS_OF_A_LARGE_DAY", 30)  # so the merge has two parts
    summary = score([inbox], tmp_path / "store", using=on_ray, model="default")

    assert (summary.counts.posts_read, summary.posts_scored) == (54, 48)
    assert summary.counts.skipped == {"duplicate": 5, "unreadable": 1}
    assert summary.posts_given_to_model == 48
    assert re.search(r"Scoring in process \d+ of 127.0.0.1, on the CPU", caplog.text)
    assert_same_tables(tmp_path / "store", tmp_path / "alone")


@pytest.mark.slow
def test_a_killed_worker_loses_no_post(on_ray, tmp_path):
    posts = write_jsonl(tmp_path / "posts.jsonl", copies_of_the_sample(400))

    def kill_a_worker():
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if staged_chunks(tmp_path / "store") and child.name().startswith("ray::MapWorker"):
                    child.kill()
                    return len(staged_chunks(tmp_path / "store"))
        return None

    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(wait_for, kill_a_worker, 0.02)
        summary = score([posts], tmp_path / "store", using=on_ray)

    assert killing.result() < 20
    assert summary.posts_scored == summary.posts_given_to_model == 19_200
    score([posts], tmp_path / "alone")
    assert_same_tables(tmp_path / "store", tmp_path / "alone")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("verb", "module", "function", "file_of"),
    [
        ("reading", "tdsc.readers.chunks", "FileReading", lambda source: source.name),
        ("scoring", "tdsc.scoring.chunk_worker", "records_of", lambda _, posts: str(posts["file"])),
    ],
)
def test_a_file_that_kills_every_worker_is_named(on_ray, tmp_path, verb, module, function, file_of):
    def plant_the_fault(items):
        sound = getattr(import_module(module), function)

        def faulty(*arguments):
            if "fatal.jsonl" in file_of(*arguments):
                os._exit(9)
            return sound(*arguments)

        setattr(import_module(module), function, faulty)
        return items

    class Carrier(list):
        """A list that makes any process unpickling it die on that file, as if out of memory."""

        def __reduce__(self):
            return plant_the_fault, (list(self),)

    class WithFault:
        map = staticmethod(map)

        def score(self, sources, store, earlier_chunks):
            store = copy(store)
            vars(store)["carrier"] = Carrier()
            return on_ray.score(Carrier(sources), store, earlier_chunks)

    files = [write_jsonl(tmp_path / name, ROWS) for name in ("calm.jsonl", "fatal.jsonl")]
    with pytest.raises(InputError, match=rf"^\S*fatal.jsonl: 4 workers in a row died while {verb}"):
        score(files, tmp_path / "store", using=WithFault())
    gc.collect()  # the traceback holds the failed job's actors, whose CPUs the next tests need


def test_the_autoscalers_private_interface_is_there_or_is_done_without(on_ray, monkeypatch, caplog):
    from tdsc.engines.on_ray.autoscaler import can_grow

    assert not can_grow.__wrapped__()
    assert not caplog.text
    monkeypatch.setitem(sys.modules, "ray.core.generated.autoscaler_pb2", None)
    assert not can_grow.__wrapped__()
    assert "uses only the nodes that are up" in caplog.text


@pytest.mark.slow
def test_workers_score_purge_report_and_rescore_on_s3(on_ray, s3, tmp_path):
    storage_path(f"{s3}/inbox/a.jsonl.gz").write(gzip.compress(POSTS.read_bytes()))
    storage_path(f"{s3}/inbox/b.parquet").write(pd.read_json(POSTS, lines=True).to_parquet())
    (tmp_path / "list.yaml").write_text("targets: [{name: Marcus Bell, aliases: Bell}]")
    settings = {"targets": str(tmp_path / "list.yaml"), "keep_text": True}

    pages = []
    for engine, store in (on_ray, f"{s3}/store"), (LOCAL, tmp_path / "alone"):
        summary = score([f"{s3}/inbox"], store, using=engine, **settings)
        assert summary.counts.skipped == {"duplicate": 48}
        assert purge_posts(storage_path(store), ["sample-04"], map_tasks=engine.map).posts == 1
        write_report(storage_path(store), storage_path(tmp_path / "a.html"), map_tasks=engine.map)
        pages.append(re.findall(r"[+−-]0\.\d\d\b", (tmp_path / "a.html").read_text()))
    assert_same_tables(f"{s3}/store", tmp_path / "alone")
    assert pages[0] == pages[1] != []

    storage_path(f"{s3}/inbox").remove()
    summary, from_store, missing = rescore(f"{s3}/store", f"{s3}/new", using=on_ray)
    assert (summary.posts_scored, from_store, missing) == (47, 47, 0)
    assert_same_tables(f"{s3}/new", tmp_path / "alone")


@pytest.mark.slow
def test_workers_read_every_platforms_export_on_s3(on_ray, s3, tmp_path):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    tweet = {"id_str": exports.TWEET, "created_at": exports.V1_TIME, "full_text": exports.TEXT}
    exports.write_archive(inbox / "twitter-2026.zip", tweets=[{"tweet": tweet}])
    pd.DataFrame([exports.SUBMISSION]).to_excel(inbox / "a.xlsx")
    (inbox / "result.json").write_text(json.dumps(exports.chat(exports.MESSAGE), indent=1))
    write_jsonl(inbox / "b.jsonl", [exports.COMMENT, exports.STATUS, exports.video({})])
    write_jsonl(inbox / "c.jsonl", [exports.event("delete", exports.STATUS["id"])])
    for file in inbox.iterdir():
        storage_path(f"{s3}/inbox/{file.name}").write(file.read_bytes())

    summary = score([f"{s3}/inbox"], f"{s3}/store", using=on_ray)
    score([inbox], tmp_path / "alone")

    assert (summary.posts_scored, summary.counts.skipped) == (5, {"purged": 1})
    assert_same_tables(f"{s3}/store", tmp_path / "alone")


def test_the_two_steps_for_a_gpu_give_what_one_worker_does(on_ray, tmp_path):
    from tdsc.engines.on_ray import stages
    from tdsc.engines.on_ray.coordinator import start_coordinator
    from tdsc.readers.read_counts import ReadCounts
    from tdsc.store.merging.staging import StagedChunk

    class InTwoSteps:
        map = staticmethod(map)

        def score(self, sources, store, earlier_chunks):
            coordinator = start_coordinator(store, earlier_chunks)
            find = stages.Find(store, coordinator)
            on_a_gpu = stages.Score(store, coordinator, False)
            for chunks in stages.read(pa.table({"id": range(len(sources))}), sources, coordinator):
                for result in (result for found in find(chunks) for result in on_a_gpu(found)):
                    [row] = result.to_pylist()
                    counts = ReadCounts.model_validate_json(row["counts"])
                    yield counts, StagedChunk(*json.loads(row["staged"]))

    posts = write_jsonl(tmp_path / "a.jsonl", copies_of_the_sample(2) + ROWS)
    assert score([posts], tmp_path / "store", using=InTwoSteps()).posts_given_to_model == 96
    score([posts], tmp_path / "alone")
    assert_same_tables(tmp_path / "store", tmp_path / "alone")


def train_on_ray(config, folder):
    (folder / "c.yaml").write_text(yaml.safe_dump(config.model_dump()))
    train(str(folder / "c.yaml"), str(folder / "bundle"))
    return folder / "bundle"


def test_members_queue_on_ray_train_and_resume_to_what_one_process_trains(on_ray, tmp_path, capsys):
    def interrupt_the_second_member(training_data, folder):
        MemberTraining(training_data, 0, folder).run()
        MemberTraining(training_data, 1, folder).run_epoch()
        raise KeyboardInterrupt

    small = ["model.hidden_size=20", "training.epochs=4", "training.learning_rate=0.02"]
    demo = ROOT / "configs/demo.yaml"
    config = load_config(TrainConfig, demo, small)
    with pytest.raises(KeyboardInterrupt):
        in_process.train(config, tmp_path / "bundle", interrupt_the_second_member)
    assert not (tmp_path / "bundle").exists()

    train(str(demo), str(tmp_path / "bundle"), small)
    moved = (tmp_path / "bundle").rename(tmp_path / "elsewhere")
    out, err = capsys.readouterr()
    assert "Resuming: " in err
    processes = re.findall(r"trains in process (\d+)", err)
    assert len(set(processes) - {str(os.getpid())}) == 2
    assert err.splitlines()[-1].startswith("100%")
    assert out.endswith(f"Wrote the bundle {tmp_path / 'bundle'}\n")

    bundles = load_bundle(moved), in_process.train(config, tmp_path / "alone")
    weights = [[member.state_dict() for member in bundle.ensemble.members] for bundle in bundles]
    assert len(weights[0]) == 3
    torch.testing.assert_close(*weights)

    text = "Never voting for Marcus Bell again, what a liar"
    posts = write_jsonl(tmp_path / "a.jsonl", [{"date": "2026-05-04", "text": text}])
    score([posts], tmp_path / "store", model=str(moved))
    [[predicted]] = tdsc.load(moved).predict([text])
    [stored] = read_table(tmp_path / "store", "mentions")
    assert (stored["label"], stored["p_negative"]) == ("negative", predicted.p_negative)


@pytest.mark.slow
def test_a_model_with_a_parser_and_an_encoder_trains_and_scores(on_ray, config_for, tmp_path):
    bundle = train_on_ray(config_for("rgat-bert", "training.threads=2"), tmp_path)
    text = "Never voting for @bell again, what a disgrace"
    posts = write_jsonl(tmp_path / "a.jsonl", [{"date": "2026-05-04", "text": text}])
    score([posts], tmp_path / "store", using=on_ray, model=str(bundle))
    [stored] = read_table(tmp_path / "store", "mentions")
    [[predicted]] = tdsc.load(bundle).predict([text])
    assert stored["p_negative"] == pytest.approx(predicted.p_negative, abs=1e-4)


@pytest.mark.slow
def test_a_teacher_labels_and_its_student_trains(on_ray, config_for, tmp_path, capsys):
    teacher = "teacher={bundle: default, posts: {$TDSC_SAMPLE/posts.jsonl: 9}}"
    bundle = train_on_ray(config_for("blind-lstm", teacher), tmp_path)
    assert "The teacher is labelling 9 posts" in capsys.readouterr().err
    assert "| model-labelled |" in (bundle / "README.md").read_text()
