"""The commands of docs/researcher/adapting.md, on a real cluster and a real S3 server."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from cluster.local import local_cluster
from tdsc.bundle.save_and_load import load_bundle
from tdsc.storage import storage_path
from tests.in_process import ROOT, SAMPLE, read_table, score, write_jsonl

with (SAMPLE / "targets.csv").open(newline="") as file:
    LABELS = {(row["text"], row["target"]): row["label"] for row in csv.DictReader(file)}
NAMES = sorted({target for _, target in LABELS if " " in target})


def label(sheet):
    """Fill in a sheet with the bundled sample's labels, and return its texts."""
    rows = pd.read_csv(sheet)
    rows["label"] = [LABELS.get(pair) for pair in zip(rows["text"], rows["target"], strict=True)]
    rows.to_csv(sheet, index=False)
    return set(rows["text"])


@pytest.mark.slow
def test_the_guide_goes_from_labels_to_a_swapped_nightly_job(s3, tmp_path):
    """The sheets are smaller than the guide's, and take the bundled sample's labels."""
    checkout, texts = tmp_path / "checkout", dict.fromkeys(text for text, _ in LABELS)
    for name in ("tdsc", "jobs", "configs"):
        shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
    targets = [{"name": name, "aliases": name.split()[1:]} for name in NAMES]
    (checkout / "watchlist.yaml").write_text(yaml.safe_dump({"targets": targets}))
    posts = [
        {"id": n, "date": f"2026-05-0{1 + n % 6}", "text": text} for n, text in enumerate(texts)
    ]
    storage_path(f"{s3}/inbox/a.jsonl").write(write_jsonl(tmp_path / "a.jsonl", posts[1:]))
    score([f"{s3}/inbox"], f"{s3}/store", model="default", targets=str(checkout / "watchlist.yaml"))

    page = (
        (ROOT / "docs" / "researcher" / "adapting.md")
        .read_text()
        .partition("## What the model keeps")[0]
    )
    page = page.replace("s3://my-bucket", s3).replace("--posts 1000", "--posts 30")
    page = page.replace("data.train=", "training.threads=1 data.train=")  # the cores are shared
    sample, train, evaluate, compare, swap = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    with local_cluster(tmp_path / "unused", head_cpus=2) as cluster:
        path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

        def shell(commands):
            how = {"cwd": checkout, "env": os.environ | cluster | path, "text": True}
            ended = subprocess.run(["sh", "-ec", commands], capture_output=True, timeout=900, **how)
            assert ended.returncode == 0, ended.stdout + ended.stderr
            return ended.stdout

        shell(sample)
        assert label(checkout / "test.csv").isdisjoint(label(checkout / "labels.csv"))
        trained = shell(train)
        digest = load_bundle(f"{s3}/bundles/harbor-1").fingerprint
        named = f"harbor-1 ({digest})"
        assert named in trained
        assert re.search(r"Macro-F1 against default .* p = .*\n(It is|There is)", shell(evaluate))
        assert len(pd.read_csv(checkout / "predictions.csv")) >= 30
        compared = shell(compare)
        assert all(words in compared for words in (named, *NAMES))
        storage_path(f"{s3}/inbox/b.jsonl").write(write_jsonl(tmp_path / "b.jsonl", posts[:1]))
        [night] = map(json.loads, re.findall(r'(?m)^\{"status".*', shell(swap)))

    assert (night["model_name"], night["model_fingerprint"]) == ("harbor-1", digest)
    assert (night["status"].startswith("scored"), night["posts_scored"]) == (True, 1)
    assert len(read_table(f"{s3}/store-harbor-1", "posts")) == len(posts)
    assert digest in storage_path(f"{s3}/report.html").read().decode()
