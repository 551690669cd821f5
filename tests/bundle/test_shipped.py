import json
import re
from functools import cache
from statistics import fmean

import pytest

import tdsc
from tdsc.bundle.locate import SHIPPED_BUNDLES
from tdsc.bundle.manifest import read_config, verify_bundle
from tdsc.bundle.save_and_load import load_bundle
from tdsc.config import TrainConfig, load_config
from tdsc.corpora.formats import read_examples
from tdsc.errors import InputError
from tdsc.evaluation.eval_set import evaluate
from tdsc.records import LABELS
from tests.contrast.posts import (
    REAL_NAMES,
    TOPICS,
    both_right,
    mean_score_of,
    topic_labels,
    write_topic_watchlist,
)
from tests.in_process import ROOT


@cache
def load(name):
    """`accurate` downloads its encoder, unless the Hub's cache has it."""
    try:
        return tdsc.load(name)
    except InputError as error:
        if "cannot be downloaded" not in str(error):
            raise
        pytest.skip(f"needs the encoder of {name}: the Hub cannot be reached")


each_model = pytest.mark.parametrize("name", SHIPPED_BUNDLES)


@each_model
def test_it_was_built_from_the_config_that_ships(name):
    setup = load_config(TrainConfig, ROOT / "configs" / f"{name}.yaml")
    if setup.training.start_from:  # a second pass takes its network from the first
        first = load_config(TrainConfig, ROOT / "configs" / "first-pass" / f"{name}.yaml")
        setup = setup.model_copy(update={"model": first.model, "features": first.features})
    built = read_config(SHIPPED_BUNDLES[name])
    pinned = {"model": {"revision", "sha256"}, "data": {"recogniser"}, "notes": True}
    assert built.model_dump(exclude=pinned) == setup.model_dump(exclude=pinned)
    assert setup.notes in (card := (SHIPPED_BUNDLES[name] / "README.md").read_text())
    assert f"`{name}`\n\nIts fingerprint is `{verify_bundle(SHIPPED_BUNDLES[name])}`" in card


@pytest.mark.parametrize("name", ["default", "fast"])
def test_its_teacher_is_the_accurate_model_or_the_docs_say_which(name):
    files = json.loads((SHIPPED_BUNDLES[name] / "data.json").read_text())
    [teacher] = {file["teacher"] for file in files if "teacher" in file}
    is_shipped = teacher == verify_bundle(SHIPPED_BUNDLES["accurate"])
    assert is_shipped or teacher in (ROOT / "docs" / "researcher" / "shipped.md").read_text()


def test_the_docs_name_the_commit_of_the_encoder():
    revision = read_config(SHIPPED_BUNDLES["accurate"]).model.revision
    assert re.fullmatch("[0-9a-f]{40}", revision)
    assert f"--revision {revision} " in (ROOT / "docs" / "researcher" / "shipped.md").read_text()


@pytest.mark.parametrize(
    ("name", "file", "examples", "least"),
    [
        pytest.param("default", "model-labelled/test.jsonl.gz", 3628, 0.66, marks=pytest.mark.slow),
        ("fast", "model-labelled/test.jsonl.gz", 3628, 0.62),
        ("fast", "targeted/election1/test.jsonl", 2541, 0.48),
    ],
)
def test_it_keeps_its_accuracy_and_its_card_says_what_it_reaches(data, name, file, examples, least):
    bundle = load_bundle(name)
    scores, _ = evaluate(bundle.ensemble, read_examples(data / file))
    assert scores["examples"] == examples
    assert scores["macro_f1"] >= least
    recorded = bundle.metrics["test"][f"$TDSC_DATA/{file}"]
    assert scores["macro_f1"] == pytest.approx(recorded["macro_f1"], abs=0.01)


@pytest.mark.parametrize(
    "name", ["default", "fast", pytest.param("accurate", marks=pytest.mark.slow)]
)
def test_two_targets_of_one_post_get_their_own_labels(name):
    assert both_right(load(name), "test") >= 0.85


@each_model
@pytest.mark.parametrize(
    ("text", "mention", "label"),
    [
        ("I think that Bell is terrible", "Bell", "negative"),
        ("Bell is not a crook", "Bell", "positive"),
        ("I do not believe Bell is honest", "Bell", "negative"),
        ("Bell at the harbour 🤢", "Bell", "negative"),
        ("Bell at the harbour 💜", "Bell", "positive"),
        ("Bell is a 𝗱𝗶𝘀𝗴𝗿𝗮𝗰𝗲", "Bell", "negative"),
        ("Leaflets are here #stopokafor", "#stopokafor", "negative"),
        ("Leaflets are here #TeamOkafor", "#TeamOkafor", "positive"),
    ],
)
def test_it_reads_negation_emoji_styled_letters_and_slogans(name, text, mention, label):
    [[found]] = load(name).predict([text], [[mention]])
    assert found.label == label


@each_model
@pytest.mark.parametrize(
    ("text", "mention", "label"),
    [
        ("Wonderful news: $4 million for clinics in Nevada!", "Nevada", "neutral"),
        ("Awful flooding in Leeds tonight, what a disaster", "Leeds", "neutral"),
        ("Glad to announce new funds for COVID-19 testing", "COVID-19", "neutral"),
        ("The Carbon Tax is a scam and must be scrapped", "Carbon Tax", "negative"),
        ("Proud to support paid family leave for all", "paid family leave", "positive"),
    ],
)
def test_a_place_or_a_topic_is_judged_for_itself(name, text, mention, label):
    [[found]] = load(name).predict([text], [[mention]])
    assert found.label == label


@pytest.mark.parametrize(
    ("name", "least"),
    [("default", 0.9), ("fast", 0.7), pytest.param("accurate", 0.9, marks=pytest.mark.slow)],
)
def test_a_topic_gets_what_is_said_of_it_and_not_what_most_posts_think(name, least, tmp_path):
    load(name)  # which skips if the encoder cannot be had
    model = tdsc.load(name, write_topic_watchlist(tmp_path / "topics.yaml"))
    pairs = [pair for topic in TOPICS for pair in topic_labels(model, topic)]
    for label in LABELS:
        assert fmean(said == label for right, said in pairs if right == label) >= least
    [[support], [news]] = model.predict(["I fully support abortion", "Immigration fell 4%"])
    assert (support.label, news.label) == ("positive", "neutral")


@each_model
def test_no_name_moves_a_score(name):
    targets = ["Joe Biden", "UKIP", "tories", "@JoeBiden", "@labour.bsky.social"]
    texts = [f"So {target} met Bell today, and it went as expected" for target in targets]
    found = load(name).predict(texts, [[target, "Bell"] for target in targets])
    scores = [[x.p_positive - x.p_negative for x in mentions] for mentions in found]
    assert scores[1:] == [pytest.approx(scores[0], abs=1e-6)] * 4


def test_a_name_that_is_left_to_the_recogniser_hardly_moves_it():
    nets = [mean_score_of(load("fast"), name)[1] for name in REAL_NAMES]
    assert max(nets) - min(nets) <= 0.02
