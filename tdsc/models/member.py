"""What every network of an ensemble is, and how its weights are saved and loaded."""

from torch import Tensor, nn

from tdsc.models.quantised import dequantised_weights, load_weights


class Member(nn.Module):
    """One network of an ensemble. It maps a `Batch` to logits for each mention, [M, 3].

    Some have a further method, which is used where it is found:

    - `passage_logits`, if it also learns from passages
    - `features`, if an SVM can take the place of its last layer
    - `logits_and_penalty`, if its loss has a term of its own
    - `attention`, if it attends over the dependency tree
    """

    def weights_to_save(self) -> dict[str, Tensor]:
        """Return the weights that a bundle or a checkpoint keeps of this member."""
        return self.state_dict()

    def load_for_scoring(self, weights: dict[str, Tensor]) -> None:
        """Load saved weights into a new member. Layers that were saved in int8 stay in int8."""
        load_weights(self, weights)

    def weights_to_train_from(self) -> dict[str, Tensor]:
        """Return this network's weights in floats, for a new network to go on training from."""
        return dequantised_weights(self)

    def load_for_training(self, weights: dict[str, Tensor]) -> None:
        """Load weights to go on training from: a checkpoint's, or those of a trained network."""
        self.load_state_dict(weights)
