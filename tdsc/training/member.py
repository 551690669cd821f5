"""Trains one member through its stages: passages alone, targets, an SVM."""

import json
import time
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, count
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad
from torch.optim.swa_utils import AveragedModel, get_swa_multi_avg_fn

from tdsc.bundle.ensemble import Ensemble, has_bfloat16
from tdsc.evaluation.measures import label_scores
from tdsc.features.batches import Batch
from tdsc.models import MODELS, build_member, load_own_weights
from tdsc.models.adapted_encoder import AdaptedEncoder
from tdsc.models.compact_encoder import Transformer
from tdsc.models.encoder import Encoder
from tdsc.records import LABELS
from tdsc.storage import StoragePath
from tdsc.training.checkpoint import Checkpoint, Epoch, Midway, Progress, Stage
from tdsc.training.data import TrainingData
from tdsc.training.examples import NOT_OFFERED, LabelledWindow, class_weights, shuffled_batches
from tdsc.training.svm import fit_svm

WARM_UP = 0.06
"""The share of all steps over which the linear schedule rises."""

SECONDS_BETWEEN_CHECKPOINTS, SECONDS_BETWEEN_REPORTS, STEPS_IN_A_REPORT = 300, 30, 100

ADAPTER_RATE_FACTOR = 10
"""Adapters need about ten times a whole encoder's learning rate. So one config serves both."""

FILE_OFFSETS = "file_offsets"
"""A parameter that only training has: for each of `data.offset_files`, a number for each class.

It takes up the leaning of that file's labellers, which the model then need not learn.
"""
OFFSET_SCALE = 10
"""Lets an offset settle within the first few hundred steps, at the learning rate of a head."""

Step = tuple[list[LabelledWindow], list[LabelledWindow]]
"""A batch of targets and one of passages, either of which may be empty."""


class MemberTraining:
    """Each epoch is seeded by member and number, so a resumed run equals an unbroken one."""

    def __init__(
        self, training_data: TrainingData, member: int, folder: StoragePath, device: str = "cpu"
    ) -> None:
        self.training_data, self.settings = training_data, training_data.config.training
        self.kind = MODELS[training_data.config.model.name]
        self.seed, self.device = self.settings.seed + member, device
        torch.manual_seed(self.seed)
        self.member: Any = _untrained_member(training_data, member).to(device)
        encoders = _encoders_in(self.member)
        self.mixed_precision = bool(encoders) and (
            has_bfloat16(device) if device == "cuda" else self.settings.mixed_precision
        )
        if self.mixed_precision and device == "cpu":
            for encoder in encoders:
                if isinstance(encoder, Encoder):  # fused attention's backward pass is slow here
                    encoder.transformer.set_attn_implementation("eager")
        self.optimizer = self._optimizer(encoders)
        self.checkpoint = Checkpoint(folder, member)
        self.history = self.checkpoint.history()
        self.midway = None
        if self.checkpoint.path.is_file():
            self.midway = self.checkpoint.restore(self.member, self.optimizer)

    def run(self) -> None:
        while len(self.history) < len(self.training_data.stages):
            self.run_epoch()

    def run_epoch(self) -> None:
        number, stage = self.training_data.stages[len(self.history)]
        rng = np.random.default_rng([self.seed, number])
        torch.manual_seed(int(rng.integers(2**63)))
        if stage == "svm":
            if self.history:
                self.member.load_state_dict(self.checkpoint.best_weights())
            candidate, loss = (
                self.member,
                fit_svm(self.member.eval(), self.training_data, self.device),
            )
            judged = candidate
        else:
            candidate, loss = self._descend(number, stage, rng)
            judged = self._network(candidate)
        dev_macro_f1 = None if stage == "passages" else self._dev_macro_f1(judged)
        self.history.append(Epoch(number, stage, loss, dev_macro_f1))
        self.checkpoint.save(self.member, self.optimizer, self.history, candidate)

    def _network(self, member: Any) -> Any:
        """The part that gradients train. Under an SVM, it has a softmax layer of its own."""
        return member.network if self.kind.svm else member

    def _optimizer(self, encoders: Sequence[nn.Module]) -> torch.optim.Optimizer:
        pretrained = [parameter for encoder in encoders for parameter in encoder.parameters()]
        known = set(map(id, pretrained))
        new = [parameter for parameter in self.member.parameters() if id(parameter) not in known]
        groups: list[dict[str, Any]] = [{"params": new}, {"params": pretrained}]
        if self.settings.optimizer == "adamax":
            return torch.optim.Adamax(groups, weight_decay=self.settings.weight_decay, foreach=True)
        return torch.optim.Adam(groups, weight_decay=self.settings.weight_decay, fused=True)

    def _descend(
        self, number: int, stage: Stage, rng: np.random.Generator
    ) -> tuple[nn.Module, float]:
        """One epoch. Gives its mean loss, and the last weights or their mean over its steps."""
        average = None
        if self.settings.average_weights:
            average = AveragedModel(self.member, multi_avg_fn=get_swa_multi_avg_fn())
        self.member.train()
        steps, losses = self._steps(stage, rng), self._resume(average)
        first, started = len(losses), time.monotonic()
        saved = told = started
        for targets, passages in steps[first:]:
            loss = self._loss(targets, passages)
            self.optimizer.zero_grad()
            loss.backward()
            self._pace(number, len(losses))
            self.optimizer.step()
            losses.append(loss.item())
            if average:
                average.update_parameters(self.member)
            if (now := time.monotonic()) - told >= SECONDS_BETWEEN_REPORTS:
                told = now
                self._report(number, losses, len(steps), (now - started) / (len(losses) - first))
            if now - saved >= SECONDS_BETWEEN_CHECKPOINTS:
                self._save_midway(losses, average)
                saved = time.monotonic()
        return average.module if average else self.member, float(np.mean(losses))

    def _report(self, epoch: int, losses: list[float], steps: int, seconds_a_step: float) -> None:
        left = steps - len(losses) + (self.settings.epochs - epoch) * steps
        loss = float(np.mean(losses[-STEPS_IN_A_REPORT:]))
        progress = Progress(epoch, len(losses), steps, loss, left * seconds_a_step)
        self.checkpoint.progress.write(json.dumps(progress).encode())

    def _save_midway(self, losses: list[float], average: nn.Module | None) -> None:
        random = torch.cuda.get_rng_state() if self.device == "cuda" else torch.get_rng_state()
        tensors = {f"random.{self.device}": random, **(average.state_dict() if average else {})}
        midway = Midway(losses, tensors)
        self.checkpoint.save_midway(self.member, self.optimizer, self.history, midway)

    def _resume(self, average: nn.Module | None) -> list[float]:
        """Gives the losses of the steps of this epoch that were taken before an interruption."""
        midway, self.midway = self.midway, None
        if not midway:
            return []
        if (random := midway.tensors.get(f"random.{self.device}")) is not None:
            (torch.cuda.set_rng_state if self.device == "cuda" else torch.set_rng_state)(random)
        if average:
            average.load_state_dict(midway.tensors, strict=False)
        return midway.losses

    def _pace(self, epoch: int, step: int) -> None:
        """Set a step's learning rates. The linear schedule also bounds the gradient's length."""
        settings = self.settings
        factor = settings.learning_rate_decay ** max(epoch - 1, 0)
        if settings.schedule == "linear" and epoch:
            steps = ceil(len(self.training_data.targets) / settings.batch_size)
            done = (epoch - 1 + (step + 0.5) / steps) / settings.epochs
            factor *= min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            nn.utils.clip_grad_norm_(self.member.parameters(), 1.0, foreach=True)
        boost = ADAPTER_RATE_FACTOR if isinstance(self.member, AdaptedEncoder) else 1
        rates = settings.learning_rate, boost * settings.encoder_learning_rate
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * factor

    def _steps(self, stage: Stage, rng: np.random.Generator) -> list[Step]:
        """Where passages go on, a step takes a batch of each task (MTTDSC's eq. 4).

        Optional passages are spread over the steps, so that an epoch meets each of them once.
        """
        training_data, size = self.training_data, self.settings.batch_size
        if stage == "passages":
            return [([], batch) for batch in shuffled_batches(training_data.passages, size, rng)]
        passages = chain.from_iterable(
            shuffled_batches(training_data.passages, size, rng) for _ in count()
        )
        share = len(training_data.passages) / len(training_data.targets)
        share = {"throughout": 1, "optional": min(share, 1)}.get(self.kind.passages or "", 0)
        return [
            (batch, next(passages) if int((step + 1) * share) > int(step * share) else [])
            for step, batch in enumerate(shuffled_batches(training_data.targets, size, rng))
        ]

    def _loss(self, targets: list[LabelledWindow], passages: list[LabelledWindow]) -> Tensor:
        if not targets:
            return self._passage_loss(passages)
        batch, shares = self._tensors(targets)
        network, weighted = self._network(self.member), shares.clamp(min=0) * self._class_weights
        with torch.autocast(self.device, torch.bfloat16, enabled=self.mixed_precision):
            if hasattr(network, "logits_and_penalty"):
                logits, penalty = network.logits_and_penalty(batch, shares)
            else:
                logits, penalty = network(batch), 0
        if self.training_data.config.data.offset_files:
            logits = logits.float() + self._offsets(targets)
        logits = logits.float().masked_fill(shares == NOT_OFFERED, -1e4)
        loss = cross_entropy(logits, weighted, reduction="sum") / weighted.sum() + penalty
        return self._passage_loss(passages) + self.settings.alpha * loss if passages else loss

    def _offsets(self, targets: list[LabelledWindow]) -> Tensor:
        """Return what each mention's file adds to its logits, [M, 3]."""
        numbers = [example.offset for example in targets for _ in example.shares]
        of_files = OFFSET_SCALE * getattr(self.member, FILE_OFFSETS)
        return pad(of_files, (0, 0, 1, 0))[numbers]

    def _passage_loss(self, passages: list[LabelledWindow]) -> Tensor:
        batch, shares = self._tensors(passages)
        return cross_entropy(self.member.passage_logits(batch), shares)

    @cached_property
    def _class_weights(self) -> Tensor:
        weights = class_weights(self.training_data.targets, self.settings.balance_classes)
        return torch.tensor(weights, dtype=torch.float32, device=self.device)

    def _tensors(self, examples: Sequence[LabelledWindow]) -> tuple[Batch, Tensor]:
        batch = self.training_data.featuriser.batch([example.window for example in examples])
        shares = torch.from_numpy(np.concatenate([example.shares for example in examples]))
        return batch.to(self.device), shares.to(self.device)

    def _dev_macro_f1(self, network: nn.Module) -> float | None:
        if not (dev := self.training_data.dev):
            return None
        alone = Ensemble(self.training_data.featuriser, [network])
        [of_member] = alone.to(self.device, self.settings.mixed_precision).member_probabilities(
            dev.windows
        )
        return label_scores(dev.gold, dev.choices(of_member))["macro_f1"]


def _untrained_member(training_data: TrainingData, number: int) -> nn.Module:
    """Build a member with its first weights: a bundle's, a published encoder's or random ones."""
    config, first_weights = training_data.config, training_data.first_weights
    member = build_member(config.model, training_data.featuriser)
    if isinstance(member, AdaptedEncoder):
        member.add_adapters()
    if first_weights:
        load_own_weights(member, first_weights[number % len(first_weights)])
    elif training_data.encoder_weights:
        for encoder in _encoders_in(member):
            encoder.start_from(training_data.encoder_weights)
    if config.data.offset_files:
        offsets = torch.zeros(len(config.data.offset_files), len(LABELS))
        member.register_parameter(FILE_OFFSETS, nn.Parameter(offsets))
    return member


def _encoders_in(member: nn.Module) -> list[Encoder | Transformer]:
    return [module for module in member.modules() if isinstance(module, Encoder | Transformer)]
