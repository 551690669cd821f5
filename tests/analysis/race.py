"""Fixtures for questions to a store: an invented race, and a way to run commands on it."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from tdsc.cli.running import run
from tests.store.records import leaning, scored


@pytest.fixture
def tdsc(capsys, monkeypatch, tmp_path):
    """Return a function that runs a command and gives its output, or with `fails` its error."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, fails=False):
        status, cause = run(list(map(str, arguments)))
        out, command.notes = capsys.readouterr()
        assert status == (2 if fails else 0), cause
        return cause if fails else json.loads(out) if "--json" in arguments else out

    return command


@pytest.fixture(scope="session")
def race_posts():
    """From Thursday 30 April to Tuesday 5 May. Reds like may and not bell. May falls on the 3rd."""
    rng, posts = np.random.default_rng(0), []
    for number in range(1_200):
        moment = datetime(2026, 4, 30, tzinfo=UTC) + timedelta(seconds=number * 432)
        author = rng.integers(300)
        side = 0.3 if author % 2 else -0.3
        means = {"may": side + (0.3 if number < 600 else -0.1), "bell": -side - 0.2}
        mentions = [
            leaning(np.clip(rng.normal(means[target], 0.2), -1, 1), target)
            for target in rng.choice(list(means), rng.integers(4))
        ]
        post, *rest = scored(
            10**18 + number,
            *mentions,
            author=f"a{author}",
            text=f'=post {number}, "so"\nthere',
            party="red" if author % 2 else "=blue" if author else None,
        )
        posts.append((post._replace(created_at=moment, day=f"{moment:%F}"), *rest))
    return posts


@pytest.fixture(scope="session")
def race(add, race_posts, tmp_path_factory):
    return add(tmp_path_factory.mktemp("race"), race_posts)


@pytest.fixture(scope="session")
def votes(race):
    """Return the race's posts, once for each target, with their vote as `net`, using pandas."""
    mentions = pd.read_parquet(race / "mentions").groupby(["post_id", "target"])
    means = mentions[["p_negative", "p_neutral", "p_positive"]].mean()
    nets = means.assign(net=means.to_numpy().argmax(axis=1) - 1).reset_index()
    return nets.merge(pd.read_parquet(race / "posts")).fillna({"party": ""})


@pytest.fixture
def own_race(race, tmp_path):
    return shutil.copytree(race, tmp_path / "store")
