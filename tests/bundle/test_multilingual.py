"""The shipped `multilingual` model. The posts are invented, except in the test on the corpora."""

import json

import pytest

from tdsc.bundle.save_and_load import load_bundle
from tdsc.cli.running import run
from tdsc.corpora.formats import read_examples
from tdsc.evaluation.eval_set import evaluate
from tests.bundle.test_shipped import load
from tests.contrast.translated import (
    LANGUAGES,
    agreement_with_english,
    labels_by_language,
    share_right,
)
from tests.in_process import SAMPLE

pytestmark = pytest.mark.xdist_group("bundle/test_shipped")  # which has loaded the model


def test_it_reads_the_sentence_that_the_english_models_cannot():
    [[mention]] = load("multilingual").predict(["Trudeau est un menteur et un incompétent"])
    assert (mention.text, mention.label) == ("Trudeau", "negative")


def test_an_export_in_two_languages_gives_one_table(tmp_path, capsys):
    """Its English posts are mostly for Whitfield and against Bell, and its French the reverse."""
    load("multilingual")  # which skips if the encoder cannot be had
    store = str(tmp_path / "store")
    export = str(SAMPLE / "bilingual.csv")
    assert not run(["score", export, "--model", "multilingual", "--output", store]).status
    capsys.readouterr()
    assert not run(["table", store, "--by", "language", "--per", "all", "--json"]).status
    rows = json.loads(capsys.readouterr().out)
    assert sum(row["posts"] for row in rows if row["target"].endswith(("bell", "whitfield"))) == 32
    is_liked = {
        (row["language"], row["target"]): row["net_sentiment"] > 0
        for row in rows
        if row["target"] in ("bell", "whitfield")
    }
    assert is_liked == {
        ("en", "whitfield"): True,
        ("en", "bell"): False,
        ("fr", "whitfield"): False,
        ("fr", "bell"): True,
    }


@pytest.mark.slow
def test_a_post_gets_the_same_label_in_each_language():
    labels = labels_by_language(load("multilingual"))
    for code in LANGUAGES:
        assert agreement_with_english(labels, code) >= 0.8
        assert share_right(labels, code) >= 0.75


@pytest.mark.slow
@pytest.mark.parametrize("code", LANGUAGES[1:])
def test_its_card_says_what_it_reaches(data, code):
    load("multilingual")
    bundle, file = load_bundle("multilingual"), f"model-labelled/{code}/test.jsonl.gz"
    scores, _ = evaluate(bundle.ensemble, read_examples(data / file))
    recorded = bundle.metrics["test"][f"$TDSC_DATA/{file}"]
    assert scores["macro_f1"] == pytest.approx(recorded["macro_f1"], abs=0.01)
