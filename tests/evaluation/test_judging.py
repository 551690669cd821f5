import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import tdsc
from tdsc.bundle.save_and_load import load_bundle, save_bundle
from tdsc.cli.running import run
from tdsc.config import TrainConfig, load_config
from tdsc.evaluation.answers import Answers
from tdsc.evaluation.judging import against
from tdsc.evaluation.target_scores import by_target
from tests.in_process import ROOT, SAMPLE, train, write_jsonl

SURE = np.eye(3) * 0.7 + 0.1


def answers(gold, probabilities):
    return Answers(np.array(gold), np.array(probabilities), {})


@pytest.mark.parametrize("strays", [0, 3])
def test_a_model_gains_nothing_by_never_saying_the_class_that_the_labels_lack(strays):
    gold = [0, 2] * 100 + [1] * strays
    careful = np.tile([[0.3, 0.6, 0.1], [0.1, 0.1, 0.8]], (102, 1))[: len(gold)]
    result = against(answers(gold, careful * [1, 0, 1]), answers(gold, careful), False)
    assert (result["accuracy"]["difference"], result["macro_f1"]["difference"]) == (0, 0)
    assert (result["verdict"], result["share_of_lacking"]) == (
        "untested",
        pytest.approx(0.5, abs=0.01),
    )


def test_a_real_gain_is_no_go_ahead_either_if_the_missing_class_has_gone():
    gold = [0, 2] * 100
    result = against(answers(gold, SURE[gold]), answers(gold, [[0.3, 0.6, 0.1]] * 200), False)
    assert (result["macro_f1"]["p"] < 0.001, result["verdict"]) == (True, "untested")


def test_the_verdict_follows_macro_f1():
    gold = [0, 1, 2] * 30
    right, lazy = answers(gold, SURE[gold]), answers(gold, SURE[[0] * 90])
    nearly = answers(gold, SURE[[1, *gold[1:]]])
    pairs = (right, lazy), (lazy, right), (right, nearly)
    verdicts = [against(*pair, False)["verdict"] for pair in pairs]
    assert verdicts == ["better", "worse", "no_clear_difference"]


def test_each_targets_error_in_net_sentiment():
    gold, predicted = [2, 2, 1, 0, 2, 2, 0], [2, 1, 1, 0, 0, 2, 0]
    bell, may = by_target(answers(gold, SURE[predicted]), ["Bell"] * 6 + ["May"])
    nets = np.array([1, 0, 0, -1, -1, 1])
    low, high = stats.ttest_rel(nets, [1, 1, 0, -1, 1, 1]).confidence_interval()
    assert (bell["accuracy"], bell["net_error"]) == pytest.approx((4 / 6, -0.5))
    assert (bell["net_error_ci_low"], bell["net_error_ci_high"]) == pytest.approx((low, high))
    assert (may["net_error"], may["net_error_ci_low"]) == (0, None)


def test_the_command_names_targets_as_a_store_does_and_writes_a_safe_sheet(tmp_path, capsys):
    rows = [
        {"text": "=1+1 Bell is a liar", "target": "Marcus Bell", "label": "negative"},
        {"text": "@mbell is wonderful", "target": "Marcus Bell", "label": "positive"},
        {"text": "I love\nMAY", "target": "May", "label": "positive"},
    ]
    data, sheet = write_jsonl(tmp_path / "a.jsonl", rows), tmp_path / "all.csv"
    (tmp_path / "w.yaml").write_text('targets: [{name: Marcus Bell, aliases: [Bell, "@mbell"]}]')
    command = ["evaluate", "fast", str(data), "--targets", str(tmp_path / "w.yaml")]
    assert run([*command, "--output", str(sheet), "--json"]).status == 0
    scores = json.loads(capsys.readouterr().out)
    assert [(row["target"], row["examples"]) for row in scores["targets"]] == [
        ("Marcus Bell", 2),
        ("may", 1),
    ]
    assert (scores["model_name"], scores["lacking"]["classes"]) == ("fast", ["neutral"])

    with sheet.open(encoding="utf-8-sig", newline="") as file:
        written = list(csv.DictReader(file))
    assert [row["text"] for row in written] == [
        "'=1+1 Bell is a liar",
        "'@mbell is wonderful",
        "I love\nMAY",
    ]
    assert [row["mention"] for row in written] == ["Bell", "'@mbell", "MAY"]
    [[mention]] = tdsc.load("fast").predict([rows[0]["text"]], [["Bell"]])
    assert (written[0]["predicted"], float(written[0]["p_negative"])) == (
        mention.label,
        pytest.approx(mention.p_negative, abs=1e-4),
    )
    assert "this exists" in run([*command, "--output", str(sheet)]).cause
    assert run([*command, "--against", "fast"]).status == 0
    assert "These labels cannot show which is right" in capsys.readouterr().out


def hesitant(neutrals, noise=1.0):
    """Return 800 labels that take a side, and answers that call about a fifth of those neutral."""
    gold = np.array([0, 2] * 400 + [1] * neutrals)
    logits = np.eye(3)[gold] * 1.5 + np.random.default_rng(0).normal(0, noise, (len(gold), 3))
    return gold, np.exp(logits + np.array([0, 0.4, 0]))


@pytest.mark.parametrize("neutrals", [0, 16, 17, 20, 40, 60, 80, 100])
@pytest.mark.parametrize("factor", [0.6, 0.3])
def test_saying_a_scarce_class_less_is_no_go_ahead_on_either_side(neutrals, factor):
    gold, before = hesitant(neutrals)
    pair = answers(gold, before * [1, factor, 1]), answers(gold, before)
    verdicts = {against(*pair, False)["verdict"], against(*pair[::-1], False)["verdict"]}
    assert verdicts.isdisjoint({"better", "worse"})


def test_the_verdict_names_the_class_behind_a_lead():
    gold, before = hesitant(20)
    result = against(answers(gold, before * [1, 0.6, 1]), answers(gold, before), False)
    assert (result["macro_f1"]["ci_low"] > 0, result["verdict"]) == (True, "class_shift")
    shift = result["class_shift"]
    assert (shift["class"], shift["labelled"]) == ("neutral", pytest.approx(20 / 820))
    assert shift["other"] == pytest.approx(np.mean(before.argmax(axis=1) == 1))


def test_a_real_gain_is_a_go_ahead_though_a_class_is_said_less():
    gold, before = hesitant(100)
    result = against(answers(gold, hesitant(100, noise=0.6)[1]), answers(gold, before), False)
    assert result["verdict"] == "better"


def test_labels_of_one_class_compare_nothing(tmp_path, capsys):
    rows = [{"text": "Bell is a liar", "target": "Bell", "label": "neg"}]
    data = str(write_jsonl(tmp_path / "a.jsonl", rows))
    assert run(["evaluate", "fast", data, "--against", "fast"]).status == 0
    out = capsys.readouterr().out
    assert ("cannot compare two models" in out, "p = " in out) == (True, False)


def test_no_text_that_either_bundle_has_learned_is_judged(tmp_path, capsys):
    """The second bundle knows the sample only through the first, and the file is a new one."""
    names = "liar", "hero", "speaker"
    about_quill = [
        {"text": f"Quill is a {name}", "target": "Quill", "label": label}
        for name, label in zip(names, (-1, 1, 0), strict=True)
    ]
    quick = ["training.epochs=1", "data.invented_posts=0", "data.paired_posts=0"]
    second = [f"data.train={write_jsonl(tmp_path / 'own.jsonl', about_quill)}", "data.dev_share=0"]
    second += [f"training.start_from={tmp_path / 'a'}", "training.calibrate=false"]
    for name, overrides in ("a", ["training.start_from=fast"]), ("b", second):
        config = load_config(TrainConfig, ROOT / "configs" / "fine-tune.yaml", quick + overrides)
        train(config, tmp_path / name)
    with (SAMPLE / "targets.csv").open(newline="") as file:
        old = [*about_quill, *csv.DictReader(file)]
    old = [row | {"text": f"{row['text']} https://t.co/a"} for row in old]
    new = [row | {"text": f"{row['text']} again"} for row in about_quill]

    def evaluate(rows, one, other):
        capsys.readouterr()
        data = write_jsonl(tmp_path / "test.jsonl", rows)
        assert run(["evaluate", str(one), str(data), "--against", str(other), "--json"]).status == 0
        scores = json.loads(capsys.readouterr().out)
        return scores["examples"], scores["left_out_as_learned"], scores["against"]["verdict"]

    assert evaluate(old, tmp_path / "b", "fast") == (len(old), 0, "trained_on_this_file")
    assert evaluate(old + new, "fast", tmp_path / "b") == (3, len(old), "no_clear_difference")
    assert "leave it out of a copy that you share" in (tmp_path / "b" / "README.md").read_text()

    save_bundle(replace(load_bundle(tmp_path / "a"), learned=None), tmp_path / "older")
    for data, words in (tmp_path / "test.jsonl", "no texts"), (SAMPLE / "targets.csv", "too well"):
        assert run(["evaluate", str(tmp_path / "older"), str(data)]).status == 0
        assert words in capsys.readouterr().err
