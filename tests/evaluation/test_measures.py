from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from tdsc.evaluation.measures import label_scores
from tdsc.evaluation.significance import paired_test

PAIRS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1)


@given(PAIRS)
def test_measures_agree_with_scikit_learn(pairs):
    gold, predicted = zip(*pairs, strict=True)
    scores = label_scores(gold, predicted)

    def of(**how):
        return metrics.precision_recall_fscore_support(gold, predicted, zero_division=0, **how)

    macro = of(average="macro", labels=sorted(set(gold)))
    expected = dict(zip(["macro_precision", "macro_recall", "macro_f1"], macro, strict=False))
    expected["accuracy"] = metrics.accuracy_score(gold, predicted)
    expected["two_class_f1"] = of(average="macro", labels=[0, 2])[2]
    expected["mean_absolute_error"] = metrics.mean_absolute_error(gold, predicted)
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert list(scores["f1"].values()) == pytest.approx(of(labels=[0, 1, 2])[2])
    confusion = metrics.confusion_matrix(gold, predicted, labels=[0, 1, 2])
    assert scores["confusion"] == confusion.tolist()


@given(PAIRS)
def test_the_inversion_rate_is_the_share_of_unordered_pairs(pairs):
    inverted = [(a[0] - b[0]) * (a[1] - b[1]) < 0 for a, b in combinations(pairs, 2)]
    rate = label_scores(*zip(*pairs, strict=True))["pair_inversion_rate"]
    assert rate == pytest.approx(np.mean(inverted) if inverted else 0)


def answers(seed, size):
    """Return random true labels, and the noisy labels of a better and of a worse model."""
    rng = np.random.default_rng(seed)
    gold = rng.integers(0, 3, size)
    noisy = (
        np.where(rng.random(size) < skill, gold, rng.integers(0, 3, size)) for skill in (0.7, 0.55)
    )
    return gold, *noisy


@pytest.mark.parametrize("seed", range(4))
def test_for_accuracy_the_paired_test_is_mcnemars_exact_test(seed):
    gold, one, other = answers(seed, 200)
    wins, losses = ((one == gold) & (other != gold)).sum(), ((one != gold) & (other == gold)).sum()
    result = paired_test(gold, one, other)["accuracy"]
    assert result["difference"] == pytest.approx((wins - losses) / 200)
    assert result["p"] == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, abs=0.015)


def test_for_macro_f1_the_paired_test_agrees_with_trying_every_swap():
    gold, one, other = answers(1, 8)

    def gap(a, b):
        return metrics.f1_score(gold, a, average="macro") - metrics.f1_score(
            gold, b, average="macro"
        )

    exact = stats.permutation_test((one, other), gap, permutation_type="samples")
    assert 0.05 < exact.pvalue < 0.95
    result = paired_test(gold, one, other)["macro_f1"]
    assert (result["difference"], result["p"]) == pytest.approx(
        (exact.statistic, exact.pvalue), abs=0.015
    )


def test_the_interval_is_that_of_a_paired_bootstrap():
    gold, one, other = answers(2, 200)
    gains = (one == gold).astype(int) - (other == gold)
    expected = stats.bootstrap([gains], np.mean, method="percentile", rng=0).confidence_interval
    result = paired_test(gold, one, other)["accuracy"]
    assert (result["ci_low"], result["ci_high"]) == pytest.approx(expected, abs=0.006)


def test_a_system_does_not_differ_from_itself():
    gold, one, _ = answers(0, 50)
    assert paired_test(gold, one, one)["macro_f1"] == {
        "difference": 0,
        "ci_low": 0,
        "ci_high": 0,
        "p": 1,
    }


def test_a_stray_neutral_on_two_classes_is_one_miss_and_no_third_class():
    gold = [0] * 50 + [2] * 50
    assert label_scores(gold, [1, *gold[1:]])["macro_f1"] == pytest.approx((98 / 99 + 1) / 2)
