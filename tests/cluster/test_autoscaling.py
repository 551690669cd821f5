"""Both jobs on Ray's real autoscaler, with the node types of cluster/aws.yaml and a real S3."""

import json
from collections import Counter

import psutil
import pytest
import torch

from cluster.local import local_cluster
from tdsc.bundle.save_and_load import load_bundle
from tdsc.config import TrainConfig, load_config
from tdsc.storage import storage_path
from tdsc.training.checkpoint import Checkpoint
from tests.cluster.asking import alive, wait_for
from tests.in_process import (
    ROOT,
    SAMPLE,
    assert_same_tables,
    copies_of_the_sample,
    score,
    train,
    write_jsonl,
)

pytestmark = pytest.mark.slow

BOUNDS = "workers: 1\ngpu_workers: 1"


@pytest.fixture(scope="module")
def cluster(s3_environment, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in s3_environment.items():
            patch.setenv(name, value)
        with local_cluster(tmp_path_factory.mktemp("shared"), idle_seconds=20) as variables:
            yield variables


def workers(cluster):
    """Count the live worker nodes of each kind, "cpu" and "gpu"."""
    nodes = [node for node in alive(cluster, "nodes") if not node["is_head_node"]]
    return Counter("gpu" if "GPU" in node["resources_total"] else "cpu" for node in nodes)


def most_workers_during(job, cluster):
    """Wait for the job's end, and return the most worker nodes of each kind up at one time."""
    most = Counter()

    def has_ended():
        most.update(workers(cluster) - most)
        return job.process.poll() is not None

    wait_for(has_ended)
    return most


def actors(cluster, name):
    return [actor for actor in alive(cluster, "actors") if name in actor["class_name"]]


def upload_posts(s3, tmp_path, copies):
    """Put copies of the sample in the inbox, and score them locally into `alone` to compare."""
    posts = write_jsonl(tmp_path / "posts.jsonl", copies_of_the_sample(copies))
    storage_path(f"{s3}/inbox/posts.jsonl").write(posts.read_bytes())
    score([posts], tmp_path / "alone", model="default")


def settings(s3, tmp_path, text):
    """Write a config and return a job's arguments. The head reads it, from the test's own disk."""
    (tmp_path / "config.yaml").write_text(text)
    return f"{s3}/inbox", "--output", f"{s3}/store", "--config", tmp_path / "config.yaml"


def test_scoring_grows_the_cluster_survives_a_lost_node_and_shrinks_it(
    cluster, submit, s3, tmp_path
):
    upload_posts(s3, tmp_path, copies=250)
    wait_for(lambda: not workers(cluster))
    arguments = settings(s3, tmp_path, "workers: 4")  # one more than fits beside the reader
    job = submit(cluster, "nightly", *arguments)
    job.wait_for(
        lambda: any(
            "staged" in str(file.path) for file in (storage_path(s3) / "store/_work").files()
        )
    )
    assert workers(cluster) == {"cpu": 2}
    victim = psutil.Process(actors(cluster, "FindAndScore")[0]["pid"])
    node = victim.parent()
    assert node.name() == "raylet"
    for process in [node, *node.children(recursive=True)]:
        process.kill()

    status, log = job.finish()
    assert (status, json.loads(log[-1]).get("posts_scored")) == ("SUCCEEDED", 12_000), log
    assert_same_tables(f"{s3}/store", tmp_path / "alone")
    status, log = submit(cluster, "nightly", *arguments).finish()
    assert (status, json.loads(log[-1])["status"]) == ("SUCCEEDED", "no_new_input")
    wait_for(lambda: not workers(cluster))


def test_cpu_and_gpu_stages_are_separate_pools(cluster, submit, s3, tmp_path):
    upload_posts(s3, tmp_path, copies=45)
    job = submit(
        cluster, "nightly", *settings(s3, tmp_path, "gpu_workers: 2\ngpus_per_worker: 0.5")
    )
    job.wait_for(lambda: len(actors(cluster, "(Score)")) == 2 and actors(cluster, "(Find)"))
    asked = [actors(cluster, name)[0]["required_resources"] for name in ("(Find)", "(Score)")]
    assert asked == [{"CPU": 1}, {"GPU": 0.5}]
    status, log = job.finish()
    assert status == "SUCCEEDED", log
    assert_same_tables(f"{s3}/store", tmp_path / "alone")


def test_busy_pools_get_no_node_beyond_their_bounds(cluster, submit, s3, tmp_path):
    posts = write_jsonl(tmp_path / "posts.jsonl", copies_of_the_sample(130))
    storage_path(f"{s3}/inbox/posts.jsonl").write(posts.read_bytes())
    wait_for(lambda: not workers(cluster))
    job = submit(cluster, "nightly", *settings(s3, tmp_path, BOUNDS))
    most = most_workers_during(job, cluster)
    assert job.finish()[0] == "SUCCEEDED"
    assert most == {"cpu": 1, "gpu": 1}


def test_a_small_model_starts_no_gpu_node(cluster, submit, s3):
    wait_for(lambda: not workers(cluster))
    job = submit(cluster, "train", "configs/demo.yaml", "--output", f"{s3}/bundle")
    most = most_workers_during(job, cluster)
    status, log = job.finish()
    assert (status, set(most)) == ("SUCCEEDED", {"cpu"}), log
    assert sum("trains in process" in line and line.endswith("the CPU") for line in log) == 3


def test_members_share_out_the_gpus_and_resume_after_a_kill(cluster, submit, s3, tmp_path):
    storage_path(f"{s3}/corpora/targets.csv").write((SAMPLE / "targets.csv").read_bytes())
    overrides = ["training.members=3", "training.epochs=30", f"data.train={s3}/corpora/targets.csv"]
    overrides += ["resources.gpus_per_member=1"]
    job = submit(cluster, "train", "configs/demo.yaml", *overrides, "--output", f"{s3}/bundle")

    def both_workers():
        found = actors(cluster, "RayTrainWorker")
        return found if len(found) == 2 else None

    both = job.wait_for(both_workers)
    assert len({actor["node_id"] for actor in both}) == workers(cluster)["gpu"] == 2
    partial = storage_path(f"{s3}/bundle.partial")
    [run] = job.wait_for(lambda: set(partial.names()) - {"lock"})
    first, second, last = (Checkpoint(partial / run, member) for member in range(3))
    job.wait_for(lambda: last.path.is_file() and len(second.history()) == 31)
    finished = [next(member.path.files()) for member in (first, second)]
    epochs_done = len(last.history())
    assert epochs_done < 31
    for actor in both:
        psutil.Process(actor["pid"]).kill()

    killed = {actor["pid"] for actor in both}
    job.wait_for(lambda: {actor["pid"] for actor in actors(cluster, "RayTrainWorker")} - killed)
    lengths = set()
    job.wait_for(lambda: lengths.add(len(last.history())) or max(lengths) > epochs_done + 2)
    assert min(lengths) >= epochs_done
    assert [next(member.path.files()) for member in (first, second)] == finished
    status, log = job.finish()
    assert (status, log[-1]) == ("SUCCEEDED", f"Wrote the bundle {s3}/bundle"), log
    alone = train(load_config(TrainConfig, ROOT / "configs/demo.yaml", overrides), tmp_path / "b")
    bundles = load_bundle(f"{s3}/bundle"), alone
    weights = [[member.state_dict() for member in bundle.ensemble.members] for bundle in bundles]
    torch.testing.assert_close(*weights)
    assert partial.names() == []


def test_what_cannot_work_is_refused_and_does_not_wait(cluster, submit, s3, tmp_path):
    storage_path(f"{s3}/inbox/a.jsonl").write((SAMPLE / "posts.jsonl").read_bytes())
    too_many = settings(s3, tmp_path, "gpu_workers: 3\nmin_gpu_workers: 3")
    too_wide = "training.threads=64", "resources.gpus_per_member=0", "--output", f"{s3}/bundle"
    for arguments, cause in [
        (("nightly", *too_many), "can never meet a request for 3 workers with 1 GPU"),
        (("train", "configs/demo.yaml", *too_wide), "can never meet a request for 64 CPUs"),
        (("nightly", f"{s3}/inbox", "--output", tmp_path / "store"), "other nodes cannot see"),
        (("train", "configs/demo.yaml", "--output", tmp_path / "b"), "other nodes cannot see"),
    ]:
        status, log = submit(cluster, *arguments).finish()
        assert status == "FAILED"
        assert cause in log[-1], log
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]
