import numpy as np
import pytest

import tdsc
from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.save_and_load import load_bundle
from tdsc.corpora.formats import read_examples
from tdsc.evaluation.entities import entity_scores
from tdsc.evaluation.eval_set import evaluate
from tdsc.records import LABELS, Entity, Example
from tests.in_process import SAMPLE


def test_a_target_marked_twice_is_one_example_with_the_mean_of_its_mentions(tiny_bundle):
    rows = read_examples(SAMPLE / "targets.csv")
    texts = [f"{a.text}. {b.text}" for a, b in zip(rows, rows[::-1], strict=True)]
    spans = [((0, 2), (len(text) - 2, len(text))) for text in texts]
    labels = [
        max(range(3), key=lambda i: sum(getattr(m, f"p_{LABELS[i]}") for m in mentions))
        for mentions in tdsc.load(tiny_bundle).predict(texts, spans)
    ]
    scores, _ = evaluate(
        load_bundle(tiny_bundle).ensemble, list(map(Example, texts, spans, labels))
    )
    assert (scores["examples"], scores["accuracy"]) == (len(rows), 1)


def test_entities_count_by_exact_span_whatever_their_type():
    gold = [[Entity(0, 4, "person"), Entity(9, 12, "place")], [Entity(0, 3, "other")], []]
    found = [[Entity(0, 4, "place"), Entity(9, 11, "place")], [], []]
    assert entity_scores(gold, found) == pytest.approx(
        {"precision": 1 / 2, "recall": 1 / 3, "f1": 2 / 5}
    )


def test_the_members_spread_is_over_each_one_alone(tiny_bundle):
    ensemble, rows = load_bundle(tiny_bundle).ensemble, read_examples(SAMPLE / "targets.csv")
    alone = [evaluate(Ensemble(ensemble.featuriser, [m]), rows)[0] for m in ensemble.members]
    f1 = [scores["macro_f1"] for scores in alone]
    assert f1[0] != f1[1]
    assert evaluate(ensemble, rows)[0]["members"]["macro_f1"] == pytest.approx(
        {"mean": np.mean(f1), "standard_deviation": np.std(f1, ddof=1)}
    )
    assert alone[0]["members"]["macro_f1"]["standard_deviation"] is None
