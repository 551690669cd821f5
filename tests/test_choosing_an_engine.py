import subprocess
import sys

import pytest

from tdsc.config.scoring import EngineConfig
from tdsc.engines.choice import LARGE_INPUT_BYTES, needs_ray
from tests.in_process import SAMPLE


@pytest.mark.parametrize(
    ("config", "size", "address", "expected"),
    [
        ({"workers": 8}, LARGE_INPUT_BYTES, "", False),
        ({"workers": 8}, LARGE_INPUT_BYTES + 1, "", True),
        ({"workers": 7}, 10**12, "", False),
        ({}, 1, "127.0.0.1:1", True),
        ({}, 1, "", False),
        ({"min_workers": 2}, 1, "", True),
        ({"gpu_workers": 1}, 1, "", True),
        ({"engine": "ray"}, 1, "", True),
        ({"engine": "local", "workers": 2}, 10**12, "127.0.0.1:1", False),
    ],
)
def test_auto_takes_ray_only_where_one_machines_workers_will_not_do(
    monkeypatch, config, size, address, expected
):
    monkeypatch.setenv("RAY_ADDRESS", address)
    assert needs_ray(EngineConfig(**config), size) is expected


def test_the_local_engine_has_no_gpu_workers():
    with pytest.raises(ValueError, match="gpu_workers needs Ray"):
        EngineConfig(engine="local", gpu_workers=1)


def test_the_demo_does_not_import_ray(tmp_path, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    command = [sys.executable, "-X", "importtime", "-m", "tdsc", "score", SAMPLE / "posts.jsonl"]
    command += ["--output", "store", "--report", "a.html"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert imported & {"torch", "ray", "spacy", "transformers", "boto3"} == {"torch"}
