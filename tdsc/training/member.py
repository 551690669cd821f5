"""The loop that trains one member through its stages: passages alone, targets, an SVM."""

import json
import time
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_swa_multi_avg_fn

from tdsc.bundle.ensemble import Ensemble, has_bfloat16
from tdsc.evaluation.measures import label_scores
from tdsc.models.adapted_encoder import AdaptedEncoder
from tdsc.models.hugging_face_encoder import Encoder
from tdsc.models.member import Member
from tdsc.models.registry import build_member
from tdsc.models.transformer import Transformer
from tdsc.storage import StoragePath
from tdsc.training.batching import epoch_steps
from tdsc.training.checkpoint import Checkpoint, Epoch, Midway, Progress, Stage
from tdsc.training.data import TrainingData
from tdsc.training.learning_rates import apply_schedule, build_optimizer
from tdsc.training.loss import MemberLoss, add_file_offsets, trained_network
from tdsc.training.svm import fit_svm

SECONDS_BETWEEN_CHECKPOINTS = 300
SECONDS_BETWEEN_REPORTS = 30
STEPS_IN_A_REPORT = 100
"""A report of progress has the mean loss of this many of the latest steps."""


class MemberTraining:
    """The training of one member, which resumes from its checkpoint if there is one.

    Each epoch is seeded by the member's and its own number, so a resumed run equals an unbroken
    one.
    """

    def __init__(
        self, training_data: TrainingData, member: int, folder: StoragePath, device: str = "cpu"
    ) -> None:
        """Build the member with this number, and restore any checkpoint of it in `folder`."""
        self.training_data = training_data
        self.settings = training_data.config.training
        self.seed = self.settings.seed + member
        self.device = device
        torch.manual_seed(self.seed)
        starts = training_data.first_weights
        self.start_weights = starts[member % len(starts)] if starts else {}
        self.member: Any = _untrained_member(training_data, self.start_weights).to(device)
        encoders = _encoders_in(self.member)
        self.mixed_precision = bool(encoders) and (
            has_bfloat16(device) if device == "cuda" else self.settings.mixed_precision
        )
        if self.mixed_precision and device == "cpu":
            for encoder in encoders:
                if isinstance(encoder, Encoder):  # fused attention's backward pass is slow here
                    encoder.transformer.set_attn_implementation("eager")
        self.loss = MemberLoss(self.member, training_data, device, self.mixed_precision)
        self.optimizer = build_optimizer(self.member, encoders, self.settings)
        self.checkpoint = Checkpoint(folder, member)
        self.history = self.checkpoint.history()
        self.midway = None
        if self.checkpoint.path.is_file():
            self.midway = self.checkpoint.restore(self.member, self.optimizer)

    def run(self) -> None:
        """Run all the epochs that are left."""
        while len(self.history) < len(self.training_data.stages):
            self.run_epoch()

    def run_epoch(self) -> None:
        """Run the next epoch, score its result on dev data, and save a checkpoint.

        For a model with an SVM, the last "epoch" fits that SVM on the best epoch's network.
        """
        number, stage = self.training_data.stages[len(self.history)]
        rng = np.random.default_rng([self.seed, number])
        torch.manual_seed(int(rng.integers(2**63)))
        if stage == "svm":
            if self.history:
                self.member.load_state_dict(self.checkpoint.best_weights())
            loss = fit_svm(self.member.eval(), self.training_data, self.device)
            candidate = scored = self.member
        else:
            candidate, loss = self._take_gradient_steps(number, stage, rng)
            if self.settings.share_of_start:
                candidate = _blended(candidate, self.start_weights, self.settings.share_of_start)
            scored = trained_network(candidate, self.training_data)
        dev_macro_f1 = None if stage == "passages" else self._dev_macro_f1(scored)
        self.history.append(Epoch(number, stage, loss, dev_macro_f1))
        self.checkpoint.save(self.member, self.optimizer, self.history, candidate)

    def _take_gradient_steps(
        self, epoch: int, stage: Stage, rng: np.random.Generator
    ) -> tuple[Any, float]:
        """Take the steps of one epoch, and return the resulting network and the mean loss.

        That network is the member itself or, with `average_weights`, its mean over the steps. Every
        so often, progress is reported and a checkpoint is saved.
        """
        average = None
        if self.settings.average_weights:
            average = AveragedModel(self.member, multi_avg_fn=get_swa_multi_avg_fn())
        self.member.train()
        steps = epoch_steps(self.training_data, stage, rng)
        losses = self._resume_midway(average)
        first_step = len(losses)
        started_at = saved_at = reported_at = time.monotonic()
        for targets, passages in steps[first_step:]:
            loss = self.loss(targets, passages)
            self.optimizer.zero_grad()
            loss.backward()
            apply_schedule(self.optimizer, self.member, self.training_data, epoch, len(losses))
            self.optimizer.step()
            losses.append(loss.item())
            if average:
                average.update_parameters(self.member)
            now = time.monotonic()
            if now - reported_at >= SECONDS_BETWEEN_REPORTS:
                reported_at = now
                seconds_a_step = (now - started_at) / (len(losses) - first_step)
                self._report_progress(epoch, losses, len(steps), seconds_a_step)
            if now - saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
                self._save_midway(losses, average)
                saved_at = time.monotonic()
        return average.module if average else self.member, float(np.mean(losses))

    def _report_progress(
        self, epoch: int, losses: list[float], steps: int, seconds_a_step: float
    ) -> None:
        """Write the step, the recent loss and the time left to the checkpoint's progress file."""
        steps_left = steps - len(losses) + (self.settings.epochs - epoch) * steps
        loss = float(np.mean(losses[-STEPS_IN_A_REPORT:]))
        progress = Progress(epoch, len(losses), steps, loss, steps_left * seconds_a_step)
        self.checkpoint.progress.write(json.dumps(progress).encode())

    def _save_midway(self, losses: list[float], average: nn.Module | None) -> None:
        """Save a checkpoint within an epoch, with torch's random state and any averaged weights."""
        state = torch.cuda.get_rng_state() if self.device == "cuda" else torch.get_rng_state()
        tensors = {f"random.{self.device}": state, **(average.state_dict() if average else {})}
        midway = Midway(losses, tensors)
        self.checkpoint.save_midway(self.member, self.optimizer, self.history, midway)

    def _resume_midway(self, average: nn.Module | None) -> list[float]:
        """Restore an interrupted epoch's random state and weight average, and return its losses.

        There is one loss for each step already taken, so none if the epoch was not interrupted.
        """
        midway = self.midway
        self.midway = None
        if not midway:
            return []
        state = midway.tensors.get(f"random.{self.device}")
        if state is not None:
            set_state = torch.cuda.set_rng_state if self.device == "cuda" else torch.set_rng_state
            set_state(state)
        if average:
            average.load_state_dict(midway.tensors, strict=False)
        return midway.losses

    def _dev_macro_f1(self, network: Member) -> float | None:
        """Return the network's macro-F1 on dev data, or None if there is no dev data.

        A class that an example's file lacks is never predicted for that example.
        """
        dev = self.training_data.dev
        if not dev:
            return None
        alone = Ensemble(self.training_data.featuriser, [network])
        alone = alone.to(self.device, self.settings.mixed_precision)
        [probabilities] = alone.member_probabilities(dev.windows)
        return label_scores(dev.gold, dev.labels_among_offered(probabilities))["macro_f1"]


def _untrained_member(training_data: TrainingData, start_weights: dict[str, Tensor]) -> Member:
    """Build one of the ensemble's networks, with the weights that its training starts from.

    Those are the `start_weights` of the model to fine-tune, or a published encoder's, or random.
    """
    config = training_data.config
    member = build_member(config.model, training_data.featuriser)
    if isinstance(member, AdaptedEncoder):
        member.add_adapters()
    if start_weights:
        member.load_for_training(start_weights)
    elif training_data.encoder_weights:
        for encoder in _encoders_in(member):
            encoder.start_from(training_data.encoder_weights)
    if config.data.offset_files:
        add_file_offsets(member, len(config.data.offset_files))
    return member


def _encoders_in(member: nn.Module) -> list[Encoder | Transformer]:
    """Return the pretrained encoders among a member's modules."""
    return [module for module in member.modules() if isinstance(module, Encoder | Transformer)]


@torch.no_grad()
def _blended(trained: Any, start: dict[str, Tensor], share_of_start: float) -> Any:
    """Return a copy of a fine-tuned network, moved part of the way back to its starting weights.

    Such a blend keeps most of what both learned (Wortsman et al. 2022).
    """
    blend = deepcopy(trained)
    for name, weight in blend.named_parameters():
        if weight.requires_grad and name in start:
            weight.lerp_(start[name].to(weight), share_of_start)
    return blend
