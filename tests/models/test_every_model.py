"""What holds for each model, after real training on the sample."""

import shutil

import numpy as np
import pytest

import tdsc
from tdsc.bundle.manifest import write_manifest
from tdsc.bundle.save_and_load import load_bundle
from tdsc.corpora.formats import read_examples
from tdsc.errors import InputError
from tdsc.evaluation.eval_set import evaluate
from tdsc.explaining.explanation import explain
from tdsc.models.registry import MODELS
from tests import miniatures
from tests.in_process import SAMPLE, read_table, score, train, train_members, write_jsonl

EXAMPLES = read_examples(SAMPLE / "targets.csv")
ODD = {
    "May": ((0, 3),),
    "\u200d": ((0, 1),),
    "#Go_May &amp; May, May!": ((3, 4), (4, 7), (14, 17), (0, 23)),
    "🎉" * 300 + " May " + "x" * 3000: ((301, 304), (0, 3305)),
    "what a liar " * 200 + "May \ud83d": ((0, 4), (2400, 2403)),
}
TEXTS = [row.text for row in EXAMPLES[:20]] + list(ODD)
SPANS = [row.spans for row in EXAMPLES[:20]] + list(ODD.values())

SLOW_BASELINES = ["adarnn", "aen-bert", "sluice", "td-gat-bert"]

every_model = pytest.mark.parametrize(
    "name",
    [name for name in [*MODELS, "rgat-bert"] if name not in SLOW_BASELINES]
    + [pytest.param(name, marks=pytest.mark.slow) for name in SLOW_BASELINES],
)


@every_model
def test_it_learns(trained, name):
    # The most frequent label alone is right for 36% of the sample.
    assert evaluate(trained(name)[0].ensemble, EXAMPLES)[0]["accuracy"] > 0.55


@every_model
def test_it_survives_saving_and_moving(trained, name, tmp_path):
    bundle, folder = trained(name)
    moved = load_bundle(shutil.copytree(folder, tmp_path / "moved")).ensemble
    expected = bundle.ensemble.probabilities(TEXTS, SPANS)
    assert np.isfinite(expected).all()
    np.testing.assert_array_equal(moved.probabilities(TEXTS, SPANS), expected)


@every_model
def test_padding_and_the_order_in_a_batch_change_nothing(trained, name):
    ensemble = trained(name)[0].ensemble
    # A model that hides names reads a text with all of its mentions hidden.
    groups = (lambda spans: [spans]) if ensemble.featuriser.hider else zip
    alone = [
        np.concatenate([ensemble.probabilities([text], [group]) for group in groups(spans)])
        for text, spans in zip(TEXTS, SPANS, strict=True)
    ]
    for step in 1, -1:
        together = ensemble.probabilities(TEXTS[::step], SPANS[::step])
        np.testing.assert_allclose(together, np.concatenate(alone[::step]), atol=1e-4)


@every_model
def test_only_two_models_ignore_the_target(trained, name):
    one, other = trained(name)[0].ensemble.probabilities(
        ["Bell lost, the plan won"], [[(0, 4), (11, 19)]]
    )
    assert np.allclose(one, other, atol=1e-6) == (name in ("lstm-svm", "target-ind"))


@every_model
def test_score_predict_and_explain_agree(trained, name, tmp_path):
    (bundle, folder), text = trained(name), "Never voting for @bell again, what a liar"
    posts = write_jsonl(tmp_path / "a.jsonl", [{"date": "2026-05-04", "text": text}])
    score([posts], tmp_path / "store", model=str(folder))
    [stored] = read_table(tmp_path / "store", "mentions")
    [[predicted]], [explained] = (
        tdsc.load(folder).predict([text]),
        explain(bundle.ensemble, text, "@bell"),
    )
    assert stored["p_negative"] == pytest.approx(predicted.p_negative, abs=1e-4)
    assert stored["p_negative"] == pytest.approx(explained.probabilities["negative"], abs=1e-4)
    assert any(word.lean for word in explained.words)


@every_model
def test_only_models_that_use_trees_have_a_parser(trained, name):
    uses_trees = "gat" in name or name.startswith(
        ("tdp", "transformer", "cdt", "adarnn", "feature")
    )
    assert (trained(name)[0].ensemble.featuriser.parser is not None) == uses_trees


@pytest.mark.parametrize("name", ["rgat-bert", "bert-spc", "blind-encoder", "compact-encoder"])
def test_another_kind_of_encoder_trains_and_is_then_not_needed(config_for, name, tmp_path):
    (tmp_path / "roberta").mkdir()
    encoder = miniatures.save_roberta(tmp_path / "roberta")
    bundle = train(config_for(name, f"model.encoder={encoder}"), tmp_path / "b", train_members)
    shutil.rmtree(encoder)
    expected = bundle.ensemble.probabilities(TEXTS, SPANS)
    assert np.isfinite(expected).all()
    loaded = load_bundle(tmp_path / "b").ensemble
    np.testing.assert_array_equal(loaded.probabilities(TEXTS, SPANS), expected)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["rgat", "features.parser=en_core_web_xl"], "python -m spacy download en_core_web_xl"),
        (["rgat", "features.parser=blank:en"], "no tagger and parser"),
        (["bert-spc", f"model.encoder={SAMPLE}"], "cannot be loaded"),
        (["bert-spc", "model.encoder=./gone"], "gone: no such folder"),
        (["tdft", "data.passages=[]"], "Set data.passages"),
        (["tdparse", "data.dev_share=0"], "tunes its SVM on dev data"),
        (["tdgru", "data.dev_share=0", "training.calibrate=true"], "calibrate needs dev data"),
        (["tdgru", "features.vectors=glove.txt"], "no such file. .* word vectors"),
    ],
)
def test_what_a_model_lacks_is_named_before_training(config_for, tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        train(config_for(*settings), tmp_path / "bundle", train_members=None)
    assert not list(tmp_path.iterdir())


def test_a_missing_parser_is_named_before_scoring(trained, tiny_parser, tmp_path):
    bundle = shutil.copytree(trained("rgat")[1], tmp_path / "bundle")
    parser = bundle / "parser.json"
    parser.write_text(parser.read_text().replace(str(tiny_parser), "en_core_web_xl"))
    (bundle / "bundle.json").unlink()
    write_manifest(bundle, ["en"])
    with pytest.raises(InputError, match="spacy download en_core_web_xl"):
        score([SAMPLE / "posts.jsonl"], tmp_path / "store", model=str(bundle))
    with pytest.raises(InputError, match="spacy download en_core_web_xl"):
        tdsc.load(bundle)


@every_model
def test_only_the_blind_models_give_every_name_the_same_score(trained, name):
    targets = ["Marcus Bell", "Dana Whitfield", "the Harbor Party", "obama", "@gull", "@tern_2"]
    nets = trained(name)[0].ensemble.probabilities(
        [f"{target} lied to us again" for target in targets],
        [[(0, len(target))] for target in targets],
    )
    is_blind = np.allclose(nets, nets[0], atol=1e-6)
    assert is_blind == name.startswith(("blind", "compact", "adapted"))
