import numpy as np
import pytest
import scipy.stats

from tdsc.analysis.pairs import Pairs
from tdsc.database import open_database
from tdsc.stats.differences import holm_adjusted
from tests.simulations.crowds import (
    DIFFERENCES,
    LEANINGS,
    Crowd,
    coverage,
    coverage_of_difference,
    sentiment_in,
)


def estimates(authors, texts, nets):
    """Return the estimates for one target's posts, given each post's author, text and vote."""
    zeros = [0] * len(nets)
    with open_database() as database:
        votes = {
            "period": zeros,
            "target": zeros,
            "author": authors,
            "text_key": texts,
            "net": nets,
        }
        return sentiment_in(database, votes).net


@pytest.mark.parametrize(
    "crowd", [Crowd(200), Crowd(50, 3, 50), Crowd(100, viral=10, retweets=20)], ids=str
)
@pytest.mark.parametrize("leaning", ["moderate", "mostly negative"])
def test_the_interval_covers_the_truth_95_times_in_100(crowd, leaning):
    assert 0.93 <= coverage(crowd, LEANINGS[leaning], days=3_000) <= 0.97


@pytest.mark.parametrize("sides", DIFFERENCES)
def test_so_does_that_of_a_difference_whose_sides_share_authors_and_texts(sides):
    share, _ = coverage_of_difference(Crowd(100, viral=20, retweets=3), sides, days=1_000)
    assert 0.93 <= share <= 0.97


def test_authors_who_all_agree_still_leave_some_doubt():
    [low], [high] = estimates([0, 1, 2, 3, *[4] * 9], range(13), [0] * 13).interval()
    assert low < -0.5
    assert high > 0.5


def test_a_hundred_retweets_of_each_text_are_no_surer_than_the_texts():
    nets = np.array([-1, 0, 0, 0, 1])
    low, high = estimates(range(500), np.arange(5).repeat(100), nets.repeat(100)).interval()
    assert (*low, *high) == pytest.approx(scipy.stats.ttest_1samp(nets, 0).confidence_interval())


def test_one_text_says_nothing_however_many_post_it():
    assert estimates(range(99), [0] * 99, [1] * 99).interval() == ([-1], [1])


@pytest.mark.parametrize(
    ("shift", "test"),
    [
        (0, scipy.stats.ttest_rel),
        (300, lambda *sides: scipy.stats.ttest_ind(*sides, equal_var=False)),
    ],
)
def test_a_difference_is_the_paired_test_for_the_same_authors_and_else_welchs(shift, test):
    rng = np.random.default_rng(0)
    other = rng.uniform(-0.6, 0.6, 300)
    one = other + rng.normal(0.03, 0.3, 300)
    votes = {
        "period": np.repeat([0, 1], 300),
        "target": np.zeros(600),
        "author": np.r_[0:300, shift : shift + 300],
        "text_key": np.arange(600) + 1_000,
        "net": np.r_[one, other],
    }
    with open_database() as database:
        found = Pairs(database, sentiment_in(database, votes), [(0, 1)]).differences()
    expected = test(one, other)
    assert np.ravel(found.interval()) == pytest.approx(expected.confidence_interval(), abs=1e-3)
    assert found.p() == pytest.approx(expected.pvalue, abs=0.01)


def test_holms_adjustment():
    adjusted = holm_adjusted(np.array([0.04, np.nan, 0.01, 0.03, 0.5]))
    assert adjusted == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.5], nan_ok=True)
