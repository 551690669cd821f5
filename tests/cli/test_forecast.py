"""The estimate of how long a slow scoring run will take."""

import pytest

from tdsc.cli.scoring_progress import TimeLeftForecast


def told(seconds, suggest_fast=True, start=45):
    """Return when a steady run is told what, if its workers take `start` seconds to start."""
    forecast = TimeLeftForecast(suggest_fast)
    looks = (
        (at, forecast.message_if_long(at / seconds, start + at)) for at in range(5, seconds, 5)
    )
    return [(at, words) for at, words in looks if words]


@pytest.mark.parametrize(("seconds", "left"), [(3695, "60 minutes"), (36_095, "10 hours")])
def test_a_long_run_is_told_once_and_early_how_long_and_of_the_fast_model(seconds, left):
    [(at, words)] = told(seconds)
    assert at == 95
    assert f"about {left} are left" in words
    assert "--model fast" in words


def test_a_run_with_another_model_is_told_only_the_time():
    assert told(3695, suggest_fast=False) == [(95, "At this pace, about 60 minutes are left.")]


def test_a_short_run_is_told_nothing_however_slowly_it_starts():
    assert told(300, start=900) == []
