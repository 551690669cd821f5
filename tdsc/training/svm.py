"""Fits a member's SVM with scikit-learn. Its cost C and its temperature are chosen on dev data."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from tdsc.bundle.batching import batches_by_length
from tdsc.features.windows import Window
from tdsc.models.papers.svm import SVM, Kernel, UnderSVM
from tdsc.records import LABELS
from tdsc.training.data import TrainingData
from tdsc.training.loss import class_weights

COSTS = (0.1, 0.3, 1.0, 3.0)
"""The values of C that are tried.

For the linear kernel they are divided by the number of features, which is a row's mean square norm.
"""

SHARPNESSES = np.geomspace(0.25, 16, 37).tolist()
"""The factors that are tried for turning an SVM's scores into logits: 1 over the temperature."""


@torch.no_grad()
def fit_svm(member: UnderSVM, training_data: TrainingData, device: str) -> float:
    """Replace the member's SVM with a fitted one, and return its loss on the training data."""
    dev = training_data.dev
    assert dev
    targets = training_data.targets
    train = _mention_features(member, training_data, [row.window for row in targets], device)
    held_out = _mention_features(member, training_data, dev.windows, device)
    labels = np.concatenate([example.shares for example in targets]).argmax(axis=1)
    weights = class_weights(targets, training_data.config.training.balance_classes)[labels]
    dev_labels = torch.tensor(dev.gold)[dev.owners]

    def calibrated(svm: SVM) -> SVM:
        """Scale the SVM's scores by the factor that gives the least log loss on dev data."""
        scores = svm(held_out)
        sharpness = min(
            SHARPNESSES, key=lambda factor: float(cross_entropy(factor * scores, dev_labels))
        )
        svm.weight, svm.bias = sharpness * svm.weight, sharpness * svm.bias
        return svm

    def dev_macro_f1(svm: SVM) -> float:
        return dev.scores(svm(held_out).softmax(-1).numpy())["macro_f1"]

    fitted = (
        calibrated(one_against_rest(member.svm.kernel, cost, train, labels, weights))
        for cost in COSTS
    )
    best = max(fitted, key=dev_macro_f1)
    logits = torch.cat([best(part) for part in train.split(1024)])
    member.svm = best.to(device)
    return float(cross_entropy(logits, torch.tensor(labels)))


def one_against_rest(
    kernel: Kernel, cost: float, features: Tensor, labels: np.ndarray, weights: np.ndarray
) -> SVM:
    """Fit an SVM of each class against the rest, on standardised features, and return them as one.

    `features`, `labels` and `weights` each have a row for each mention.
    """
    from sklearn.svm import SVC, LinearSVC

    svm = SVM(kernel)
    count, width = features.shape
    svm.mean = features.mean(dim=0)
    deviation = features.std(dim=0, correction=0)
    svm.scale = deviation.where(deviation > 1e-4, 1)
    standardised = ((features - svm.mean) / svm.scale).numpy()
    weight = np.zeros((width if kernel == "linear" else count, len(LABELS)), dtype=np.float32)
    bias = np.zeros(len(LABELS), dtype=np.float32)
    for label in range(len(LABELS)):
        is_label = labels == label
        if is_label.all() or not is_label.any():
            bias[label] = 1 if is_label.any() else -1
        elif kernel == "linear":
            # liblinear shrinks the bias like a weight, unless its feature is as large as the rest.
            fit = LinearSVC(C=cost / width, dual=True, intercept_scaling=width**0.5, random_state=0)
            fit.set_params(tol=0.01).fit(standardised, is_label, weights)
            weight[:, label], bias[label] = fit.coef_[0], fit.intercept_[0]
        else:
            fit = SVC(C=cost, gamma=1 / width).fit(standardised, is_label, weights)
            weight[fit.support_, label], bias[label] = fit.dual_coef_[0], fit.intercept_[0]
    if kernel == "rbf":
        supports = weight.any(axis=1)
        svm.support = torch.from_numpy(standardised[supports])
        weight = weight[supports]
    svm.weight, svm.bias = torch.from_numpy(weight), torch.from_numpy(bias)
    return svm


def _mention_features(
    member: UnderSVM, training_data: TrainingData, windows: Sequence[Window], device: str
) -> Tensor:
    """Return the features that the member's network gives its SVM, a row a mention, in order."""
    by_window: dict[int, Tensor] = {}
    for chosen in batches_by_length(windows):
        batch = training_data.featuriser.batch([windows[index] for index in chosen]).to(device)
        rows = member.network.features(batch).cpu()
        mention_counts = [len(windows[index].mentions) for index in chosen]
        by_window |= zip(chosen, rows.split(mention_counts), strict=True)
    return torch.cat([by_window[index] for index in range(len(windows))])
