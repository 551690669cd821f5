"""Every post and label in these tests is invented."""

import csv
import os
from functools import cache
from pathlib import Path
from uuid import uuid4

import pytest
import torch
from hypothesis import settings

import tdsc.engines.on_ray  # noqa: F401  First, or Ray listens beyond 127.0.0.1.
from tdsc.config import TrainConfig, load_config
from tdsc.identity.purge_list import Purges
from tdsc.models.registry import MODELS
from tdsc.storage import storage_path
from tdsc.storage.s3_client import client, file_system
from tdsc.store.merging.already_scored import Claim
from tdsc.store.merging.hashed_records import posts_table, records_of
from tdsc.store.merging.staging import stage
from tdsc.store.merging.update import Update
from tdsc.store.settings import Settings
from tdsc.store.writer import open_or_create_store
from tests import miniatures
from tests.in_process import ROOT, train
from tests.miniatures import ROUNDED_ENCODERS
from tests.s3_server import WEED, s3_server

pytest_plugins = ["tests.analysis.race", "tests.shortcuts"]

MODELS_OF_OTHER_TESTS = ("rgat", "blind-encoder")
# The longest tests start first and the quickest last, so that all processes end together.
PLACE_IN_THE_QUEUE = {"engines": -1, "cluster": -1, "readers": 1, "mentions": 2, "features": 3}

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
    overrides += ["features.vocabulary_size=500", "data.recogniser=default"]
    return load_config(TrainConfig, ROOT / "configs" / "demo.yaml", overrides)


@pytest.fixture(scope="session")
def tiny_bundle(tiny_config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny") / "bundle"
    train(tiny_config, folder)
    return folder


@pytest.fixture(scope="session")
def tiny_parser(tmp_path_factory):
    return miniatures.save_parser(tmp_path_factory.mktemp("parser"))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return miniatures.save_bert(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def config_for(tiny_parser, tiny_encoder):
    """The demo config for any model. "rgat-bert" is RGAT over the tiny encoder."""

    def config_for(name, *overrides):
        small = ["training.members=1", "training.epochs=3", "features.vocabulary_size=500"]
        small += [f"model.name={name.removesuffix('-bert')}", f"features.parser={tiny_parser}"]
        if "bert" in name or "encoder" in name:
            rate = 0.0005 if name == "adapted-encoder" else 0.003  # adapters take ten times it
            small += [f"model.encoder={tiny_encoder}", f"training.encoder_learning_rate={rate}"]
        elif MODELS[name].has_epochs:
            small += ["model.hidden_size=20"]
        return load_config(TrainConfig, ROOT / "configs" / "demo.yaml", [*small, *overrides])

    return config_for


@pytest.fixture(scope="session")
def trained(config_for, tmp_path_factory):
    """Gives a model's bundle as training left it in memory, and its folder."""

    @cache
    def trained(name):
        folder = tmp_path_factory.mktemp(name) / "bundle"
        # The sample's dev split is too small to choose an epoch well. Only an SVM needs one.
        epochs = 40 if name in ROUNDED_ENCODERS else 12  # their random piece vectors never train
        overrides = [f"training.epochs={epochs}", "training.learning_rate=0.01"]
        overrides += [] if MODELS[name.removesuffix("-bert")].svm else ["data.dev_share=0"]
        return train(config_for(name, *overrides), folder), folder

    return trained


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def write_csv(tmp_path):
    def write(name, header, rows):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows([header.split(","), *rows])
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def store_settings():
    return Settings(
        model="own",
        model_fingerprint="0",
        recogniser="default",
        recogniser_fingerprint="0",
        timezone="UTC",
        keep_columns=["party"],
        keep_text=True,
    )


@pytest.fixture(scope="session")
def add(store_settings):
    """One run that adds scored posts to the store in a folder, and purges some ids."""

    def run(folder, scored, purge=()):
        scored = list(scored)
        with open_or_create_store(storage_path(folder), store_settings, {}, None) as writer:
            update = Update(writer, map)
            update.purge(Purges.of_ids((None, post_id) for post_id in purge))
            posts = posts_table([row[0] for row in scored], [row[2] for row in scored])
            records, every_one = records_of(writer.store, posts), Claim([True] * len(posts), 0, [])
            update.add(stage(writer.store, records, every_one, [row[1] for row in scored]))
            update.merge()
            writer.commit.finish()
        return folder

    return run


@pytest.fixture(scope="session")
def s3_environment(tmp_path_factory):
    if not WEED:
        pytest.skip("needs SeaweedFS: put weed on PATH, or install micromamba for `make test`")
    with s3_server(tmp_path_factory.mktemp("s3")) as environment:
        yield environment


@pytest.fixture
def s3(s3_environment, monkeypatch):
    """An empty prefix on the test server, to which this process's AWS settings lead."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in s3_environment.items():
        monkeypatch.setenv(name, value)
    client.cache_clear()
    file_system.cache_clear()
    yield f"s3://posts/{uuid4().hex}"
    client.cache_clear()
    file_system.cache_clear()


def _model_of(item):
    """Return the name of the model that a test is parametrised with, or else "shared"."""
    name = item.callspec.params.get("name") if hasattr(item, "callspec") else None
    return name if name in MODELS and name not in MODELS_OF_OTHER_TESTS else "shared"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Three processes share the tests, as many of these wait for a server.

    All that start Ray run in one process, one after another. So do those on S3, whose server is
    slow to start. The tests of one `trained` model share a process, so that it is trained once,
    while different models train side by side. Other tests stay with their file, so that its
    fixtures are built once.
    """
    for item in items:
        if item.path.parent.name in ("engines", "cluster"):
            item.add_marker(pytest.mark.xdist_group("ray"))
        elif "s3" in item.fixturenames or item.name.endswith("[s3]"):
            item.add_marker(pytest.mark.xdist_group("s3"))
        elif "trained" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group(_model_of(item)))
        elif not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}/{item.path.stem}"))
    items.sort(key=lambda item: PLACE_IN_THE_QUEUE.get(item.path.parent.name, 0))
