import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from tdsc.config import TrainConfig, load_config
from tdsc.stats.correction import Correction
from tdsc.store.tables import CORRECTED_SHARES, PROBABILITIES
from tests.in_process import ROOT, SAMPLE, read_table, score, train

RATES = np.array([[0.6, 0.3, 0.1], [0.25, 0.55, 0.2], [0.15, 0.35, 0.5]])
shares = (
    st.tuples(*[st.integers(0, 9)] * 3)
    .filter(any)
    .map(lambda parts: np.array([parts]) / sum(parts))
)


@given(shares)
def test_true_shares_are_recovered_from_what_the_model_makes_of_them(true):
    other = np.full((1, 3), 1 / 3)
    assert Correction(RATES, True).shares(true @ RATES, other) == pytest.approx(true, abs=1e-9)
    assert Correction(RATES, False).shares(other, true @ RATES) == pytest.approx(true, abs=1e-9)


@given(shares)
def test_outputs_that_no_mix_explains_get_the_nearest_mix(seen):
    solved = minimize(
        lambda p: ((p @ RATES - seen) ** 2).sum(),
        np.full(3, 1 / 3),
        bounds=[(0, 1)] * 3,
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        tol=1e-14,
    )
    assert Correction(RATES, True).shares(seen, seen)[0] == pytest.approx(solved.x, abs=1e-4)


@pytest.mark.parametrize("confusion", [[[5, 1, 0], [0, 0, 0], [0, 1, 5]], [[0, 5, 0]] * 3])
def test_dev_scores_that_cannot_tell_the_labels_apart_correct_nothing(confusion):
    assert Correction.from_dev_files({"dev.csv": {"confusion": confusion}}) is None
    assert Correction.from_dev_files({}) is None


def test_rates_from_the_public_corpora_or_the_sample_correct_nothing(tmp_path, tiny_bundle):
    for number, model in enumerate(["default", str(tiny_bundle)]):
        score([SAMPLE / "posts.jsonl"], tmp_path / str(number), model=model)
        rows = read_table(tmp_path / str(number), "target_sentiment")
        names = ["net_sentiment_corrected", *CORRECTED_SHARES]
        assert {row[name] for row in rows for name in names} == {None}


def test_a_store_corrects_with_the_rates_of_the_users_own_labels(tmp_path, tmp_path_factory):
    work = tmp_path_factory.mktemp("own")
    overrides = [f"data.train={shutil.copy(SAMPLE / 'targets.csv', work)}", "training.epochs=1"]
    overrides += ["training.start_from=fast"]
    config = load_config(TrainConfig, ROOT / "configs" / "fine-tune.yaml", overrides)
    bundle = train(config, work / "bundle")
    score([SAMPLE / "posts.jsonl"], tmp_path, model=str(work / "bundle"))
    row = read_table(tmp_path, "target_sentiment")[0]
    mentions = [
        mention
        for mention in read_table(tmp_path, "mentions")
        if (mention["date"], mention["target"]) == (row["date"], row["target"])
    ]
    assert len(mentions) == row["posts"]
    mean = np.mean(
        [[mention[name] for name in PROBABILITIES] for mention in mentions], axis=0, keepdims=True
    )
    [expected] = Correction.from_dev_files(bundle.metrics["dev"]).shares(mean, mean * np.nan)
    assert [row[name] for name in CORRECTED_SHARES] == pytest.approx(expected, abs=1e-5)
    assert row["net_sentiment_corrected"] == pytest.approx(expected[2] - expected[0], abs=1e-5)
