import pytest

from tdsc.bundle.folder import load_bundle
from tdsc.bundle.manifest import DEFAULT_BUNDLE
from tdsc.config import TrainConfig, load_config
from tdsc.corpora import read_examples
from tdsc.evaluation.sentiment import evaluate
from tests.in_process import ROOT


def test_it_is_small_and_was_built_from_the_config_that_ships():
    assert sum(path.stat().st_size for path in DEFAULT_BUNDLE.rglob("*")) < 20_000_000
    recipe = load_config(TrainConfig, ROOT / "configs" / "default.yaml")
    built = load_bundle(DEFAULT_BUNDLE).config
    assert built.model_copy(update={"notes": recipe.notes}) == recipe
    assert recipe.notes in (DEFAULT_BUNDLE / "README.md").read_text()


def test_it_reaches_its_mark_on_dong_and_its_card_says_what_it_reaches(data):
    bundle = load_bundle(DEFAULT_BUNDLE)
    scores, _ = evaluate(bundle.ensemble, read_examples(data / "targeted/dong/test.raw"))
    assert scores["examples"] == 692
    assert scores["macro_f1"] >= 0.68
    recorded = bundle.metrics["test"]["$TDSC_DATA/targeted/dong/test.raw"]
    assert scores["macro_f1"] == pytest.approx(recorded["macro_f1"], abs=0.003)
