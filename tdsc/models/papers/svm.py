"""A support vector machine over a network's features, one class against the rest.

    linear:  s = z W + b
    RBF:     s = exp(-γ ‖z - support‖²) W + b

z is the standardised features. Probabilities are softmax(s), with a temperature folded into W and
b. scikit-learn fits these tensors in training, and scoring needs only torch.
"""

from collections.abc import Mapping
from typing import Any, Literal

import torch
from torch import Tensor, nn

from tdsc.features.batches import Batch
from tdsc.models.member import Member

Kernel = Literal["linear", "rbf"]


class SVM(nn.Module):
    """The tensors of a fitted SVM over F features, with S support vectors."""

    mean: Tensor  # [F]
    scale: Tensor  # [F]
    support: Tensor  # [S, F], for the RBF kernel
    weight: Tensor  # [F, 3] or [S, 3]
    bias: Tensor  # [3]

    def __init__(self, kernel: Kernel) -> None:
        super().__init__()
        self.kernel = kernel
        for name in ("mean", "scale", "support", "weight", "bias"):
            self.register_buffer(name, torch.empty(0))
        self.register_load_state_dict_pre_hook(_take_saved_shapes)

    def forward(self, features: Tensor) -> Tensor:
        """Return the logits for each row of features, [M, 3]."""
        z = (features - self.mean) / self.scale
        if self.kernel == "rbf":
            z = rbf_kernel(z, self.support)
        return z @ self.weight + self.bias


class UnderSVM(Member):
    """A network whose `features` an SVM classifies, as one member of an ensemble."""

    def __init__(self, network: Any, kernel: Kernel) -> None:
        super().__init__()
        self.network = network
        self.svm = SVM(kernel)

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        return self.svm(self.network.features(batch))


def rbf_kernel(rows: Tensor, others: Tensor) -> Tensor:
    """Return exp(-γ ‖row - other‖²) for each pair of a row and another.

    γ is one over the number of features, the usual choice for standardised ones.
    """
    return torch.exp(-torch.cdist(rows, others).square() / rows.shape[1])


def _take_saved_shapes(svm: SVM, saved: Mapping[str, Tensor], prefix: str, *_: object) -> None:
    """Resize the SVM's buffers to the saved tensors that are about to be loaded.

    The number of support vectors is known only once they are fitted.
    """
    for name, buffer in svm.named_buffers():
        buffer.resize_(saved[prefix + name].shape)
