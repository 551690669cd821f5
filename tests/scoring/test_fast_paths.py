"""Each faster way to score gives what the plain way gives: `predict`, one text at a time."""

import json

import numpy as np
import pytest
import torch

import tdsc
from tdsc.config import ScoreConfig
from tdsc.records import SHIPPED_MODELS
from tdsc.scoring import worker
from tdsc.scoring.finding import Finder
from tdsc.scoring.plan import plan_scoring
from tdsc.scoring.scorer import Packer, Scorer
from tdsc.store.writer import open_or_create_store
from tests.in_process import SAMPLE

TEXTS = [json.loads(line)["text"] for line in (SAMPLE / "posts.jsonl").read_text().splitlines()]
TEXTS += ["", " ".join(TEXTS)]

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(params=["default", "fast", "blind-encoder", "rgat-bert"])
def bundle(request, trained):
    return request.param if request.param in SHIPPED_MODELS else str(trained(request.param)[1])


@pytest.fixture
def store(bundle, tmp_path):
    plan = plan_scoring(
        [str(SAMPLE / "posts.jsonl")], str(tmp_path / "s"), ScoreConfig(model=bundle)
    )
    with open_or_create_store(plan.output, *plan.setup[:3]) as writer:
        yield writer.store


def assert_plain(rows, bundle, texts, tolerance=1e-4):
    model = tdsc.load(bundle)
    plain = [model.predict([text])[0] for text in texts]
    assert [[row[3:5] for row in own] for own in rows] == [
        [(x.start, x.end) for x in own] for own in plain
    ]
    expected = [(x.p_negative, x.p_neutral, x.p_positive) for own in plain for x in own]
    np.testing.assert_allclose([row[-3:] for own in rows for row in own], expected, atol=tolerance)


def test_copies_are_scored_once_and_forgotten_in_time(bundle, store, monkeypatch):
    monkeypatch.setattr(worker, "CHARACTERS_REMEMBERED", 1500)
    chunks = [TEXTS[:9] * 2, TEXTS[5:30], TEXTS[:5], [], TEXTS[:5], TEXTS[-2:]]
    rows = [
        own for rows in map(worker.Worker(store, None, threads=2).mentions, chunks) for own in rows
    ]
    assert_plain(rows, bundle, [text for chunk in chunks for text in chunk])
    assert rows[0] is rows[9]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize(("mixed_precision", "tolerance"), [(False, 1e-4), (True, 0.05)])
def test_batches_packed_for_a_gpu(bundle, store, device, mixed_precision, tolerance):
    scorer, packer, found = (
        Scorer(store, device, mixed_precision),
        Packer(store),
        Finder(store).find(TEXTS),
    )
    rows = scorer.score_packed(TEXTS, found, packer.pack(TEXTS, found))
    if (bundle, device) == ("default", "cuda"):  # another processor rounds to int8 otherwise
        tolerance = 0.1
    assert_plain(rows, bundle, TEXTS, tolerance)
    assert scorer.score_packed([""], [[]], packer.pack([""], [[]])) == [[]]
