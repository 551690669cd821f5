"""Each baseline's contexts in a worked example, and the SVM against scikit-learn's own scores."""

import numpy as np
import pytest
import torch
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tdsc.features.windows import Window
from tdsc.training.svm import one_against_rest
from tests.models.networks import FEATURISER, WORDS, network, vectors

TEXT = ["good", ",", "a", "b", "c", "good", ",", "d", "b", "a"]
IDS = np.array([WORDS.index(word) for word in TEXT])
CHAIN = [*range(1, 10), 9]  # each word hangs from the next

SIDES = [[0, 1, 2], [3], [4, 5, 6, 7, 8, 9]]
LEXICON = [[0], [5]]
WHOLE, SEGMENT, CONNECTED = list(range(10)), [2, 3, 4, 5], [0, 1, 2, 4, 5, 6]


def features(name, mention):
    tree = np.stack([[0] * 10, CHAIN, [0] * 10, list(map(TEXT.index, TEXT))], axis=1)
    longer = Window(np.ones(12, dtype=int), [(0, 1)], tree=np.zeros((12, 4), dtype=int))
    batch = FEATURISER.batch([Window(IDS, [mention], tree=tree), longer])
    return network(name).network.features(batch)[0].numpy()


@pytest.mark.parametrize(
    ("name", "contexts"),
    [
        ("target-ind", [WHOLE]),
        ("target-dep-plus", [WHOLE, *SIDES, *LEXICON]),
        ("naive-seg-plus", [SEGMENT, *SIDES, *LEXICON]),
        ("tdparse", [CONNECTED, *SIDES]),
        ("tdparse-plus", [CONNECTED, *SIDES, *LEXICON]),
    ],
)
def test_each_baseline_pools_its_contexts(name, contexts):
    pools = np.max, np.min, np.mean, np.std
    expected = [pool(vectors(IDS[words]).numpy(), axis=0) for words in contexts for pool in pools]
    np.testing.assert_allclose(features(name, (3, 4)), np.concatenate(expected), atol=1e-6)


def test_an_empty_context_is_zeros():
    assert not features("tdparse", (0, 1)).reshape(4, -1)[1].any()


def test_tdparse_plus_m_merges_the_places_where_the_target_stands():
    places = [features("tdparse-plus", mention) for mention in [(3, 4), (8, 9)]]
    np.testing.assert_allclose(features("tdparse-plus-m", (8, 9)), np.median(places, 0), atol=1e-6)
    np.testing.assert_allclose(features("tdparse-plus-m", (3, 5)), features("tdparse-plus", (3, 5)))


def blobs():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, 120)
    points = (rng.normal(size=(120, 4)) + 2 * np.eye(4)[labels]) * [1, 10, 100, 1] + 5
    return torch.tensor(points, dtype=torch.float32), labels


def test_rbf_scores_are_scikit_learns():
    points, labels = blobs()
    svm = one_against_rest("rbf", 1.0, points, labels, np.ones(120))
    z = StandardScaler().fit_transform(points.numpy())
    expected = [
        SVC(gamma="auto").fit(z, labels == label).decision_function(z) for label in range(3)
    ]
    np.testing.assert_allclose(svm(points).T, expected, atol=5e-3)


def test_linear_scores_minimise_the_squared_hinge_loss():
    points, labels = blobs()
    svm = one_against_rest("linear", 2.0, points, labels, np.ones(120))
    svm.weight.requires_grad_()
    signs = torch.tensor(2 * np.eye(3)[labels] - 1)
    loss = svm.weight.square().sum() / 2 + 2.0 / 4 * (1 - signs * svm(points)).relu().square().sum()
    loss.backward()
    assert svm.weight.abs().max() > 0.5
    assert svm.weight.grad.abs().max() < 0.1


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("present", [[0, 2, 2], [1, 1, 1]])
def test_a_class_that_training_lacks_is_not_predicted(kernel, present):
    points, labels = blobs()
    svm = one_against_rest(kernel, 1.0, points, np.array(present)[labels], np.ones(120))
    assert set(svm(points).argmax(dim=1).tolist()) == set(present)
