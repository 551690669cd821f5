import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import tdsc
from tdsc.bundle.folder import load_bundle
from tdsc.corpora import read_examples
from tdsc.evaluation.entities import entity_scores
from tdsc.evaluation.sentiment import evaluate, label_scores
from tdsc.records import LABELS, Entity, Example
from tests.in_process import SAMPLE


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_label_scores_agree_with_scikit_learn(pairs):
    gold, predicted = zip(*pairs, strict=True)
    scores = label_scores(gold, predicted)
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(gold, predicted))
    assert scores["macro_f1"] == pytest.approx(metrics.f1_score(gold, predicted, average="macro"))
    assert (
        scores["confusion"] == metrics.confusion_matrix(gold, predicted, labels=[0, 1, 2]).tolist()
    )


def test_a_target_marked_twice_is_one_example_with_the_mean_of_its_mentions(tiny_bundle):
    rows = read_examples(SAMPLE / "targets.csv")
    texts = [f"{a.text}. {b.text}" for a, b in zip(rows, rows[::-1], strict=True)]
    spans = [((0, 2), (len(text) - 2, len(text))) for text in texts]
    labels = [
        max(range(3), key=lambda i: sum(getattr(m, f"p_{LABELS[i]}") for m in mentions))
        for mentions in tdsc.load(tiny_bundle).predict(texts, spans)
    ]
    scores = evaluate(load_bundle(tiny_bundle).ensemble, list(map(Example, texts, spans, labels)))
    assert (scores["examples"], scores["accuracy"]) == (len(rows), 1)


def test_entities_count_by_exact_span_whatever_their_type():
    gold = [[Entity(0, 4, "person"), Entity(9, 12, "place")], [Entity(0, 3, "other")], []]
    found = [[Entity(0, 4, "place"), Entity(9, 11, "place")], [], []]
    assert entity_scores(gold, found) == pytest.approx(
        {"precision": 1 / 2, "recall": 1 / 3, "f1": 2 / 5}
    )
