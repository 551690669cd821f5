import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsc.bundle.save_and_load import load_bundle
from tdsc.config import TrainConfig, load_config
from tdsc.corpora.formats import read_examples
from tdsc.errors import InputError
from tdsc.evaluation.answers import Answers
from tdsc.records import Example
from tdsc.training.examples import NOT_OFFERED
from tdsc.training.lacking_classes import lacking_class_by_file, scarce_class_by_file
from tdsc.training.retention import filled_shares
from tdsc.training.splits import Splits
from tests.in_process import ROOT, SAMPLE, train, write_jsonl

FINE_TUNE = ROOT / "configs" / "fine-tune.yaml"


def test_a_label_takes_only_what_the_missing_class_leaves():
    shares = np.array([[0, 0, 1], [1, NOT_OFFERED, 0], [0, 0, 0]])
    filled = filled_shares(shares, np.array([[0.2, 0.7, 0.1]] * 3))
    np.testing.assert_allclose(filled, [[0, 0, 1], [0.3, 0.7, 0], [0.2, 0.7, 0.1]])


@given(st.permutations([1, 0, NOT_OFFERED]), st.lists(st.floats(0.01, 1), min_size=3, max_size=3))
def test_the_missing_class_keeps_its_probability(shares, weights):
    known = np.array([weights]) / sum(weights)
    [filled], missing = filled_shares(np.array([shares]), known), shares.index(NOT_OFFERED)
    assert (filled.sum(), filled[missing]) == pytest.approx((1, known[0, missing]))


def splits_of(**counts):
    """Return splits with a training file for each keyword, which gives its counts of labels."""
    files = {
        name: [Example("a", ((0, 1),), label) for label in np.repeat(range(3), of_file).tolist()]
        for name, of_file in counts.items()
    }
    return Splits([], files, [], {}, {}, [], set())


@pytest.mark.parametrize(
    ("counts", "fine_tuned", "afresh"),
    [
        ({"a": (9, 9, 9)}, {}, {}),
        ({"a": (9, 0, 9)}, {"a": 1}, {}),
        ({"a": (99, 3, 99)}, {"a": 1}, {}),
        ({"a": (9, 9, 0), "b": (9, 9, 9)}, {"a": 2}, {"a": 2}),
        ({"a": (0, 0, 9), "b": (9, 9, 9)}, {}, {}),
        ({"a": (0, 0, 9), "b": (9, 0, 0)}, {"a": 1, "b": 1}, {}),
    ],
)
def test_what_a_file_lacks(counts, fine_tuned, afresh):
    assert lacking_class_by_file(splits_of(**counts), is_fine_tuning=True) == fine_tuned
    assert lacking_class_by_file(splits_of(**counts), is_fine_tuning=False) == afresh


def test_no_class_is_scarce_in_labels_that_offer_all_three():
    files = {"a": read_examples(SAMPLE / "targets.csv")}
    assert scarce_class_by_file(files, load_bundle("fast").ensemble) == {}


def test_labels_of_one_class_are_refused():
    with pytest.raises(InputError, match="a: all or nearly all labels are positive"):
        lacking_class_by_file(splits_of(a=(0, 0, 9)), is_fine_tuning=True)


@pytest.mark.parametrize("kept", [0, 4])
def test_labels_that_force_a_side_on_neutral_posts_leave_those_neutral(tmp_path, kept):
    """P-Stance's labels do so. The invented posts, which would teach neutral too, are left out."""
    with (SAMPLE / "targets.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for row in [row for row in rows if row["label"] == "neutral"][kept:]:
        row["label"] = "positive"
    overrides = [f"data.train={write_jsonl(tmp_path / 'forced.jsonl', rows)}"]
    overrides += ["training.start_from=fast", "training.epochs=10", "training.learning_rate=0.003"]
    overrides += ["data.invented_posts=0", "data.paired_posts=0", "data.dev_share=0"]
    overrides += ["training.calibrate=false"]
    tuned = train(load_config(TrainConfig, FINE_TUNE, overrides), tmp_path / "b")
    neutral = [row for row in read_examples(SAMPLE / "targets.csv") if row.label == 1]
    before, after = (
        Answers.of(bundle.ensemble, neutral).probabilities.mean(axis=0)
        for bundle in (load_bundle("fast"), tuned)
    )
    assert before[1] > 0.5
    assert after[1] == pytest.approx(before[1], abs=0.1)
    assert after[2] > before[2] + 0.03
