"""`tdsc train` as a command, with a Ray of its own. test_on_ray.py trains on a shared one."""

import os
import signal

import psutil
import pytest
import torch

from tdsc.bundle.save_and_load import load_bundle
from tdsc.config import TrainConfig, load_config
from tests.in_process import ROOT, train, train_members

DEMO = ROOT / "configs" / "demo.yaml"
COMMAND = "train", DEMO, "training.epochs=12", "--output", "bundle"


@pytest.mark.slow
def test_a_command_that_is_killed_resumes_to_what_one_process_trains(start_tdsc, tmp_path):
    first = start_tdsc(*COMMAND)
    next(line for line in first.stderr if "epoch " in line)
    family = psutil.Process(first.pid).children(recursive=True)
    assert any(child.name().startswith("ray::RayTrainWorker") for child in family)
    for process in family:
        process.kill()
    os.kill(first.pid, signal.SIGKILL)
    first.wait()
    assert not (tmp_path / "bundle").exists()

    second = start_tdsc(*COMMAND)
    out, err = second.communicate(timeout=400)
    assert second.returncode == 0, err
    assert "Resuming: " in err
    assert err.splitlines()[-1].startswith("100%")
    assert out.endswith("Wrote the bundle bundle\n")

    moved = (tmp_path / "bundle").rename(tmp_path / "elsewhere")
    alone = train(load_config(TrainConfig, DEMO, COMMAND[2:3]), tmp_path / "b", train_members)
    weights = [
        [member.state_dict() for member in bundle.ensemble.members]
        for bundle in (load_bundle(moved), alone)
    ]
    assert len(weights[0]) == 3
    torch.testing.assert_close(*weights)


@pytest.mark.slow
def test_a_grid_is_one_job_that_gives_what_one_process_does(start_tdsc, tmp_path):
    overrides = ["training.members=1", "grid={training.learning_rate: [1e-7, 0.01, 0.02]}"]
    process = start_tdsc("train", DEMO, *overrides, "--output", "bundle")
    out, err = process.communicate(timeout=600)
    assert process.returncode == 0, err
    assert (err.count(" on Ray Train"), out.count("chosen")) == (1, 1)
    assert err.splitlines()[-1].startswith("100%  trial ")
    alone = train(load_config(TrainConfig, DEMO, overrides), tmp_path / "alone")
    assert load_bundle(tmp_path / "bundle").metrics["grid"] == alone.metrics["grid"]
    assert not alone.metrics["grid"][0]["chosen"]
