"""A member's training loss: cross-entropy on targets and on passages, with its class weights."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from tdsc.features.batches import Batch
from tdsc.models.registry import MODELS
from tdsc.records import LABELS
from tdsc.training.data import TrainingData
from tdsc.training.examples import NOT_OFFERED, LabelledWindow

FILE_OFFSETS = "file_offsets"
"""The name of a parameter that a member has only in training, [len(data.offset_files), 3].

A file's row is added to the logits of that file's examples. It takes up the leaning of the file's
labellers, which the model then need not learn.
"""
OFFSET_SCALE = 10
"""Offsets are multiplied by this, so that they settle in a few hundred steps at a head's rate."""


class MemberLoss:
    """Computes one member's loss on the batches of a training step."""

    def __init__(
        self, member: Any, training_data: TrainingData, device: str, mixed_precision: bool
    ) -> None:
        self.member = member
        self.training_data = training_data
        self.device = device
        self.mixed_precision = mixed_precision

    def __call__(self, targets: list[LabelledWindow], passages: list[LabelledWindow]) -> Tensor:
        """Return one step's loss on labelled mentions, on texts labelled as a whole, or on both.

        With both, it is that on the whole texts, the `passages`, plus `training.alpha` times that
        on the `targets`.
        """
        if not targets:
            return self._passage_loss(passages)
        target_loss = self._target_loss(targets)
        if not passages:
            return target_loss
        return self._passage_loss(passages) + self.training_data.config.training.alpha * target_loss

    def _target_loss(self, targets: list[LabelledWindow]) -> Tensor:
        """Return the mentions' weighted mean cross-entropy, plus any penalty of the model's own.

        A class that a mention's labellers could not choose is left out of its softmax.
        """
        batch, shares = self._batch_and_shares(targets)
        network = trained_network(self.member, self.training_data)
        weighted = shares.clamp(min=0) * self._class_weights
        with torch.autocast(self.device, torch.bfloat16, enabled=self.mixed_precision):
            if hasattr(network, "logits_and_penalty"):
                logits, penalty = network.logits_and_penalty(batch, shares)
            else:
                logits, penalty = network(batch), 0
        if self.training_data.config.data.offset_files:
            logits = logits.float() + self._file_offsets(targets)
        logits = logits.float().masked_fill(shares == NOT_OFFERED, -1e4)
        return cross_entropy(logits, weighted, reduction="sum") / weighted.sum() + penalty

    def _file_offsets(self, targets: list[LabelledWindow]) -> Tensor:
        """Return the learned offsets to each mention's logits for its file's label bias, [M, 3].

        They are 0 for a file that is not in `data.offset_files`.
        """
        numbers = [example.offset_file for example in targets for _ in example.shares]
        of_files = OFFSET_SCALE * getattr(self.member, FILE_OFFSETS)
        return pad(of_files, (0, 0, 1, 0))[numbers]  # row 0 is zeros, for all other files

    def _passage_loss(self, passages: list[LabelledWindow]) -> Tensor:
        """Return the mean cross-entropy on the auxiliary task: texts labelled as a whole."""
        batch, shares = self._batch_and_shares(passages)
        return cross_entropy(self.member.passage_logits(batch), shares)

    @cached_property
    def _class_weights(self) -> Tensor:
        """The weight of each class in the loss on targets, on the device."""
        balanced = self.training_data.config.training.balance_classes
        weights = class_weights(self.training_data.targets, balanced)
        return torch.tensor(weights, dtype=torch.float32, device=self.device)

    def _batch_and_shares(self, examples: Sequence[LabelledWindow]) -> tuple[Batch, Tensor]:
        """Return the examples as a padded batch, and their soft labels, both on the device."""
        batch = self.training_data.featuriser.batch([example.window for example in examples])
        shares = torch.from_numpy(np.concatenate([example.shares for example in examples]))
        return batch.to(self.device), shares.to(self.device)


def trained_network(member: Any, training_data: TrainingData) -> Any:
    """Return the part of a member that gradients train: all of it, or the network under its SVM.

    Such a network has a softmax layer of its own.
    """
    return member.network if MODELS[training_data.config.model.name].svm else member


def add_file_offsets(member: nn.Module, files: int) -> None:
    """Give a member a trainable offset to its logits for each of so many files, starting at 0.

    An offset takes up the bias of that file's labellers, which the model then need not learn.
    """
    member.register_parameter(FILE_OFFSETS, nn.Parameter(torch.zeros(files, len(LABELS))))


def class_weights(examples: Iterable[LabelledWindow], balanced: bool) -> np.ndarray:
    """Return each class's weight in the loss, which is 1 unless the classes are to be `balanced`.

    Balanced weights give each class the same total, and have a mean of 1 over the labels.
    """
    if not balanced:
        return np.ones(len(LABELS))
    shares = np.concatenate([example.shares for example in examples]).clip(min=0)
    counts = shares.sum(axis=0, dtype=float)
    return counts.sum() / np.count_nonzero(counts) / counts.clip(min=1)
