import numpy as np
import pytest

from tdsc.stats.audited import AuditLabels, Predictions, audited
from tests.simulations.audits import audit_draws, model_estimates

POSTS = 5_000


@pytest.fixture(scope="module")
def biased():
    """The estimates of a model that leans positive, its p_positive - p_negative, and the labels."""
    rng = np.random.default_rng(0)
    labels = rng.choice([-1.0, 0, 1], POSTS, p=[0.5, 0.3, 0.2])
    votes = (0.4 * labels + rng.normal(0.2, 0.3, POSTS)).clip(-1, 1)
    return model_estimates(votes.round()), votes, labels


def draws(size):
    rng = np.random.default_rng(0)
    return np.array([rng.choice(POSTS, size, replace=False) for _ in range(1_000)])


@pytest.mark.parametrize("size", [20, 100])
def test_it_covers_the_labels_mean_and_is_narrower_than_they_give_alone(biased, size):
    labels = biased[2]
    low, high = audit_draws(*biased, draws(size)).interval()
    assert 0.93 <= np.mean((low <= labels.mean()) & (labels.mean() <= high)) <= 0.97
    assert np.mean(high - low) < 0.9 * 2 * 1.96 * labels.std() / size**0.5


def test_it_is_the_papers_estimator(biased):
    """PPI++ as the paper writes it, with the unlabelled posts apart."""
    _, votes, labels = biased
    y, f, rest = labels[:200], votes[:200], votes[200:]
    weight = min(np.cov(y, f, ddof=0)[0, 1] / ((1 + len(f) / len(rest)) * votes.var()), 1)
    mean = weight * rest.mean() + (y - weight * f).mean()
    margin = 1.96 * np.sqrt((weight * rest).var() / len(rest) + (y - weight * f).var() / len(y))
    found = audit_draws(*biased, np.arange(200)[None])
    assert found.mean == pytest.approx(mean, abs=1e-6)
    assert np.ravel(found.interval()) == pytest.approx([mean - margin, mean + margin], abs=0.002)


def test_the_labels_that_it_asks_for_give_the_wanted_width(biased):
    first = audit_draws(*biased, draws(100))
    more = int(np.median(first.more_labels_for_width(0.1)))
    low, high = audit_draws(*biased, draws(100 + more)).interval()
    assert np.mean(high - low) == pytest.approx(0.1, abs=0.005)
    assert not first.more_labels_for_width(0.5).any()
    assert np.isnan(first.more_labels_for_width(0.01)).all()


def test_weights_undo_a_draw_that_was_denser_where_the_model_errs(biased):
    model, votes, labels = biased
    labels = np.where(np.arange(POSTS) < 1_000, 1, labels)
    drawn = np.r_[0:800, 1_000:1_400]
    weights = np.where(drawn < 1_000, 1_000 / 800, 4_000 / 400)
    labelled = AuditLabels(np.zeros_like(drawn), labels[drawn], votes[drawn], weights)
    predictions = Predictions(votes.mean()[None], votes.var()[None])
    assert audited(model, predictions, labelled).mean == pytest.approx(labels.mean(), abs=0.05)
