"""Every post and label in these tests is invented."""

import os
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from tdsc.config import TrainConfig, load_config
from tdsc.training.run import train_bundle
from tests.in_process import ROOT, train_members

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("TDSC_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public corpora: set TDSC_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def tiny_config():
    overrides = ["training.members=2", "training.epochs=3", "model.hidden_size=8"]
    overrides += ["features.vocabulary_size=500"]
    return load_config(TrainConfig, ROOT / "configs" / "demo.yaml", overrides)


@pytest.fixture(scope="session")
def tiny_bundle(tiny_config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny") / "bundle"
    train_bundle(tiny_config, folder, train_members)
    return folder
