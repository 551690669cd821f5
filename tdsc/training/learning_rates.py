"""Builds a member's optimiser, and sets its two learning rates for each step."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import torch
from torch import nn
from torch.optim import Optimizer

from tdsc.config.training import TrainingConfig
from tdsc.models.adapted_encoder import AdaptedEncoder
from tdsc.training.data import TrainingData

WARM_UP_SHARE = 0.06
"""The share of all steps over which the linear schedule rises."""

ADAPTER_RATE_FACTOR = 10
"""Adapters need about ten times a whole encoder's learning rate. So one config serves both."""


def build_optimizer(
    member: nn.Module, encoders: Sequence[nn.Module], settings: TrainingConfig
) -> Optimizer:
    """Return Adam or Adamax with two groups: the new weights, then the pretrained encoders'.

    Each group later gets its own learning rate.
    """
    pretrained = [parameter for encoder in encoders for parameter in encoder.parameters()]
    pretrained_ids = set(map(id, pretrained))
    new = [parameter for parameter in member.parameters() if id(parameter) not in pretrained_ids]
    groups: list[dict[str, Any]] = [{"params": new}, {"params": pretrained}]
    if settings.optimizer == "adamax":
        return torch.optim.Adamax(groups, weight_decay=settings.weight_decay, foreach=True)
    return torch.optim.Adam(groups, weight_decay=settings.weight_decay, fused=True)


def apply_schedule(
    optimizer: Optimizer, member: nn.Module, training_data: TrainingData, epoch: int, step: int
) -> None:
    """Set the learning rates for a step, and clip its gradients if the schedule is linear.

    Call it between the backward pass and the optimiser's step. `step` counts from 0 within the
    epoch. Epoch 0, which pretrains on whole-text labels, has the plain rates and no clipping.
    """
    settings = training_data.config.training
    factor = settings.learning_rate_decay ** max(epoch - 1, 0)
    if settings.schedule == "linear" and epoch:
        steps_in_an_epoch = ceil(len(training_data.targets) / settings.batch_size)
        share_done = (epoch - 1 + (step + 0.5) / steps_in_an_epoch) / settings.epochs
        factor *= min(share_done / WARM_UP_SHARE, (1 - share_done) / (1 - WARM_UP_SHARE))
        nn.utils.clip_grad_norm_(member.parameters(), 1.0, foreach=True)
    boost = ADAPTER_RATE_FACTOR if isinstance(member, AdaptedEncoder) else 1
    rates = settings.learning_rate, boost * settings.encoder_learning_rate
    for group, rate in zip(optimizer.param_groups, rates, strict=True):
        group["lr"] = rate * factor
