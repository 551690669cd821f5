"""Each faster way to score gives what the plain way gives: `predict`, one text at a time."""

import json
from functools import cache

import numpy as np
import pytest
import torch

import tdsc
from tdsc.config import ScoreConfig
from tdsc.records import SHIPPED_MODELS
from tdsc.scoring.chunk_worker import TextScorer
from tdsc.scoring.mention_finder import Finder
from tdsc.scoring.mention_scorer import Packer, Scorer
from tdsc.scoring.preflight import plan_scoring
from tdsc.store.writer import open_or_create_store
from tests.in_process import SAMPLE

TEXTS = [json.loads(line)["text"] for line in (SAMPLE / "posts.jsonl").read_text().splitlines()]
TEXTS += ["", " ".join(TEXTS)]

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(autouse=True)
def shipped_models_loaded_once():
    """Turn that shortcut off, as these tests compare two copies of a model on different devices."""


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


@cache
def predicted_alone(bundle):
    """Return the mentions that `predict` gives for each of `TEXTS`, one at a time."""
    model = tdsc.load(bundle)
    return {text: model.predict([text])[0] for text in TEXTS}


def assert_plain(rows, bundle, texts, tolerance=1e-4):
    """Assert that each text's rows have the offsets and scores that `predict` gives it alone."""
    plain = [predicted_alone(bundle)[text] for text in texts]
    assert [[row[3:5] for row in of_text] for of_text in rows] == [
        [(mention.start, mention.end) for mention in mentions] for mentions in plain
    ]
    expected = [
        (mention.p_negative, mention.p_neutral, mention.p_positive)
        for mentions in plain
        for mention in mentions
    ]
    scores = [row[-3:] for of_text in rows for row in of_text]
    np.testing.assert_allclose(scores, expected, atol=tolerance)


def test_copies_are_scored_once_and_forgotten_in_time(bundle, store, monkeypatch):
    monkeypatch.setattr("tdsc.scoring.chunk_worker.MAX_CACHED_CHARACTERS", 1500)
    chunks = [TEXTS[:9] * 2, TEXTS[5:30], TEXTS[:5], [], TEXTS[:5], TEXTS[-2:]]
    worker = TextScorer(store, threads=2)
    rows = [of_text for chunk in chunks for of_text in worker.mentions(chunk)]
    assert_plain(rows, bundle, [text for chunk in chunks for text in chunk])
    assert rows[0] is rows[9]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize(("mixed_precision", "tolerance"), [(False, 1e-4), (True, 0.05)])
def test_batches_packed_for_a_gpu(bundle, store, device, mixed_precision, tolerance):
    scorer = Scorer(store, device, mixed_precision)
    packer = Packer(store)
    found = Finder(store).find(TEXTS)
    rows = scorer.score_packed(TEXTS, found, packer.pack(TEXTS, found))
    if (bundle, device) == ("default", "cuda"):  # another processor rounds to int8 differently
        tolerance = 0.1
    assert_plain(rows, bundle, TEXTS, tolerance)
    assert scorer.score_packed([""], [[]], packer.pack([""], [[]])) == [[]]
