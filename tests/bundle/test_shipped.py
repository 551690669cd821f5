import pytest

import tdsc
from benchmarks.reading import REAL_NAMES, both_right, net_sentiment_of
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


@pytest.mark.parametrize(
    ("file", "examples", "least"),
    [("dong/test.raw", 692, 0.62), ("election1/test.jsonl", 2541, 0.49)],
)
def test_it_keeps_its_accuracy_and_its_card_says_what_it_reaches(data, file, examples, least):
    bundle = load_bundle(DEFAULT_BUNDLE)
    scores, _ = evaluate(bundle.ensemble, read_examples(data / "targeted" / file))
    assert scores["examples"] == examples
    assert scores["macro_f1"] >= least
    recorded = bundle.metrics["test"][f"$TDSC_DATA/targeted/{file}"]
    assert scores["macro_f1"] == pytest.approx(recorded["macro_f1"], abs=0.003)


def test_two_targets_of_one_post_get_their_own_labels():
    assert both_right(tdsc.load(), "test") >= 0.8


def test_no_name_moves_net_sentiment():
    nets = [net_sentiment_of(tdsc.load(), name)[0] for name in ("Joe Biden", "UKIP", "tories")]
    assert nets == pytest.approx([nets[0]] * 3, abs=1e-6)


def test_a_name_that_is_left_to_the_recogniser_hardly_moves_it():
    nets = [net_sentiment_of(tdsc.load(), name)[1] for name in REAL_NAMES if not name.islower()]
    assert max(nets) - min(nets) <= 0.02
