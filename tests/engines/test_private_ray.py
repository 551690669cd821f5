"""The Ray that the real command starts for itself."""

import json
import sys
from pathlib import Path

import pytest

from tests.in_process import SAMPLE


@pytest.mark.slow
def test_workers_start_when_the_path_of_python_has_a_space(start_tdsc, tmp_path, monkeypatch):
    environment = tmp_path / "My Documents"
    environment.symlink_to(sys.prefix)
    python = environment / Path(sys.executable).relative_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(python))
    options = "--output", "store", "--model", "fast", "--engine", "ray", "--json"
    out, _ = start_tdsc("score", SAMPLE / "posts.jsonl", *options).communicate(timeout=180)
    assert json.loads(out)["posts_scored"] == 48
