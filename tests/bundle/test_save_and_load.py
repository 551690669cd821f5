import hashlib
import json
import shutil

import numpy as np
import pytest
from huggingface_hub import ModelCard

from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.manifest import verify_bundle
from tdsc.bundle.save_and_load import load_bundle
from tdsc.errors import InputError
from tests.in_process import SAMPLE, train

TEXTS, SPANS = ["Tarrant won, and Quill lost"], [[(0, 7), (17, 22)]]


@pytest.fixture
def copy(tiny_bundle, tmp_path):
    return shutil.copytree(tiny_bundle, tmp_path / "moved")


def test_a_bundle_holds_its_config_data_and_scores_and_no_pickle(copy, tiny_config):
    suffixes = {path.suffix for path in copy.rglob("*") if path.is_file()}
    assert suffixes == {".json", ".yaml", ".md", ".safetensors"}
    bundle = load_bundle(copy)
    assert bundle.config == tiny_config
    files = SAMPLE / "targets.csv", SAMPLE / "passages.csv"
    hashes = {hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    assert {file["sha256"] for file in bundle.data} == hashes
    assert [member["seed"] for member in bundle.metrics["members"]] == [0, 1]
    [dev] = bundle.metrics["dev"].values()
    assert f"| {dev['macro_f1']:.3f} |" in (copy / "README.md").read_text()


def test_the_ensemble_is_the_mean_of_its_members(tiny_bundle):
    ensemble = load_bundle(tiny_bundle).ensemble
    one, other = (
        Ensemble(ensemble.featuriser, [member]).probabilities(TEXTS, SPANS)
        for member in ensemble.members
    )
    assert not np.allclose(one, other)
    np.testing.assert_allclose(ensemble.probabilities(TEXTS, SPANS), (one + other) / 2, atol=1e-6)


@pytest.mark.parametrize("damage", ["cut", "removed"])
@pytest.mark.parametrize(
    "name", ["bundle.json", "config.yaml", "vectors.safetensors", "members/1.safetensors"]
)
def test_a_damaged_file_is_named(copy, name, damage):
    file = copy / name
    if damage == "cut":
        file.write_bytes(file.read_bytes()[:-5])
    else:
        file.unlink()
    with pytest.raises(InputError, match=name):
        load_bundle(copy)


def test_a_bundle_keeps_its_name_when_moved_and_its_card_shows_it(copy):
    bundle, card = load_bundle(copy), ModelCard.load(copy / "README.md")
    assert (bundle.name, bundle.fingerprint) == ("bundle", verify_bundle(copy))
    assert (card.data.library_name, card.data.language) == ("tdsc", ["en"])
    assert f"`bundle`\n\nIts fingerprint is `{bundle.fingerprint}`" in card.text


def test_a_name_stays_text_in_the_card(config_for, tmp_path):
    name = "--- <b>no</b>: [é"
    train(config_for("tdgru", f"name='{name}'", "training.epochs=1"), tmp_path / "b")
    card = ModelCard.load(tmp_path / "b" / "README.md")
    assert card.data.model_name == load_bundle(tmp_path / "b").name == name
    assert f"# Model card: `{name}`" in card.text


def test_the_card_may_be_edited(copy, tiny_config):
    (copy / "README.md").write_text("Our model")
    assert load_bundle(copy).config == tiny_config


def test_a_newer_format_asks_for_an_upgrade(copy):
    (copy / "bundle.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(InputError, match=r"format 99 .*Upgrade tdsc"):
        load_bundle(copy)
