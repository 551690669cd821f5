"""The package away from its checkout. Its dependencies are borrowed from the tests' own."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.in_process import ROOT, SAMPLE

pytestmark = pytest.mark.slow


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_tdsc_scores_and_trains(tmp_path, source):
    requirement, pip = f"git+file://{ROOT}", [sys.executable, "-m", "pip", "--quiet"]
    if source == "wheel":
        run("git", "clone", "--quiet", ROOT, "clone", cwd=tmp_path)
        run(*pip, "wheel", "--no-deps", "./clone", cwd=tmp_path)
        shutil.rmtree(tmp_path / "clone")
        [requirement] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "venv", symlinks=True)
    python, tdsc = tmp_path / "venv/bin/python", tmp_path / "venv/bin/tdsc"
    run(*pip, "--python", python, "install", "--no-deps", requirement, cwd=tmp_path)
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    imported = run(python, "-c", "import tdsc; print(tdsc.__file__)", cwd=tmp_path)
    assert Path(imported).is_relative_to(packages)

    for path in SAMPLE / "posts.jsonl", ROOT / "configs/demo.yaml":
        shutil.copy(path, tmp_path)
    (tmp_path / "list.yaml").write_text("targets: [{name: Bell}]")
    scoring = "score", "posts.jsonl", "--output", "store", "--targets", "list.yaml", "--json"
    assert json.loads(run(tdsc, *scoring, cwd=tmp_path))["posts_scored"] == 48
    run(tdsc, "report", "store", "--output", "report.html", cwd=tmp_path)
    run(
        tdsc,
        "train",
        "demo.yaml",
        "training.members=1",
        "data.invented_posts=9",
        "--output",
        "bundle",
        cwd=tmp_path,
    )
    assert (tmp_path / "bundle" / "bundle.json").exists()
