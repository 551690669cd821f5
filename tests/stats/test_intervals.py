import numpy as np
import pytest

from benchmarks.coverage import coverage, estimate_from_authors


@pytest.mark.parametrize("crowd", [(50, 3, 50), (200, 4, 100), (200, 0, 0)])
def test_the_interval_covers_the_truth_95_times_in_100_despite_heavy_posters(crowd):
    assert 0.93 <= coverage(*crowd, leaning=(2, 3)) <= 0.97


def test_authors_who_all_agree_still_leave_some_doubt():
    posts = np.array([1, 1, 1, 2, 9.0])
    [low], [high] = estimate_from_authors(
        np.zeros(5, int), posts, 0.5 * posts, 0.25 * posts
    ).interval()
    assert low < 0.3
    assert high > 0.7
