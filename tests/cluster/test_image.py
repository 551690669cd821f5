"""The Dockerfile's copy and its pip step, in a new virtual environment. This needs no Docker."""

import json
import os
import re
import shutil
import subprocess
import venv

import pytest

from tests.in_process import ROOT


@pytest.mark.slow
def test_what_the_image_copies_installs_and_runs_a_night(tmp_path):
    copy = tmp_path / "tdsc"
    copy.mkdir()
    for name in re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text()):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, copy / name)
    venv.create(tmp_path / "venv", symlinks=True, with_pip=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["PATH"] = f"{tmp_path}/venv/bin{os.pathsep}{os.environ['PATH']}"

    def run(command):
        return subprocess.check_output(command, shell=True, cwd=copy, env=environment, text=True)

    [install] = re.findall(r"RUN (pip install .*) \\", (ROOT / "cluster/Dockerfile").read_text())
    run(install)
    run("pip check")
    assert "--working-dir" in run("ray job submit --help")
    night = "tdsc/sample/posts.jsonl --config configs/nightly.yaml --engine local"
    summary = json.loads(run(f"python jobs/nightly.py {night} --output ../s --report ../a.html"))
    assert (summary["status"], summary["posts_scored"]) == ("scored", 48)
    shutil.rmtree(tmp_path / "venv")
