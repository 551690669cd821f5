"""Trains one member through its course's stages: passages alone, targets, an SVM."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.optim.swa_utils import AveragedModel, get_swa_multi_avg_fn

from tdsc.bundle.ensemble import Ensemble
from tdsc.features.batches import Batch
from tdsc.models import MODELS, build_member
from tdsc.models.encoder import Encoder
from tdsc.places import Place
from tdsc.training.checkpoint import Checkpoint, Epoch, Stage
from tdsc.training.course import Course
from tdsc.training.lessons import Lesson, class_weights, shuffled_batches
from tdsc.training.svm import fit_svm

WARM_UP = 0.06
"""The share of all steps over which the linear schedule rises."""


class MemberTraining:
    """Each epoch is seeded by member and number, so a resumed run equals an unbroken one."""

    def __init__(self, course: Course, member: int, folder: Place, device: str = "cpu") -> None:
        self.course, self.settings = course, course.config.training
        self.kind = MODELS[course.config.model.name]
        self.seed, self.device = self.settings.seed + member, device
        torch.manual_seed(self.seed)
        self.member: Any = build_member(course.config.model, course.featuriser).to(device)
        encoders = [module for module in self.member.modules() if isinstance(module, Encoder)]
        if course.first_weights:
            self.member.load_state_dict(course.first_weights[member % len(course.first_weights)])
        else:
            for encoder in encoders:
                encoder.start_from(course.encoder_weights)
        self.mixed_precision = (
            bool(encoders) and device == "cuda" and torch.cuda.is_bf16_supported(False)
        )
        self.optimizer = self._optimizer(encoders)
        self.checkpoint = Checkpoint(folder, member)
        self.history = self.checkpoint.history()
        if self.history:
            self.checkpoint.restore(self.member, self.optimizer)

    def run(self) -> None:
        while len(self.history) < len(self.course.stages):
            self.run_epoch()

    def run_epoch(self) -> None:
        number, stage = self.course.stages[len(self.history)]
        rng = np.random.default_rng([self.seed, number])
        torch.manual_seed(int(rng.integers(2**63)))
        if stage == "svm":
            if self.history:
                self.member.load_state_dict(self.checkpoint.best_weights())
            candidate, loss = self.member, fit_svm(self.member.eval(), self.course, self.device)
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

    def _optimizer(self, encoders: list[Encoder]) -> torch.optim.Optimizer:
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
        losses: list[float] = []
        for loss in self._passage_losses(rng) if stage == "passages" else self._target_losses(rng):
            self.optimizer.zero_grad()
            loss.backward()
            self._pace(number, len(losses))
            self.optimizer.step()
            losses.append(loss.item())
            if average:
                average.update_parameters(self.member)
        return average.module if average else self.member, float(np.mean(losses))

    def _pace(self, epoch: int, step: int) -> None:
        """Set a step's learning rates. The linear schedule also bounds the gradient's length."""
        settings = self.settings
        factor = settings.learning_rate_decay ** max(epoch - 1, 0)
        if settings.schedule == "linear" and epoch:
            steps = ceil(len(self.course.targets) / settings.batch_size)
            done = (epoch - 1 + (step + 0.5) / steps) / settings.epochs
            factor *= min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            nn.utils.clip_grad_norm_(self.member.parameters(), 1.0, foreach=True)
        rates = settings.learning_rate, settings.encoder_learning_rate
        for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * factor

    def _passage_losses(self, rng: np.random.Generator) -> Iterator[Tensor]:
        for lessons in shuffled_batches(self.course.passages, self.settings.batch_size, rng):
            batch, shares = self._tensors(lessons)
            yield cross_entropy(self.member.passage_logits(batch), shares)

    def _target_losses(self, rng: np.random.Generator) -> Iterator[Tensor]:
        """Where passages go on, a step takes a batch of each task (MTTDSC's eq. 4).

        Optional passages are spread over the steps, so that an epoch meets each of them once.
        """
        passage_losses = self._endless_passage_losses(rng)
        share = len(self.course.passages) / len(self.course.targets)
        share = {"throughout": 1, "optional": min(share, 1)}.get(self.kind.passages or "", 0)
        weights = class_weights(self.course.targets, self.settings.balance_classes)
        weight = torch.tensor(weights, dtype=torch.float32, device=self.device)
        batches = shuffled_batches(self.course.targets, self.settings.batch_size, rng)
        for step, lessons in enumerate(batches):
            batch, shares = self._tensors(lessons)
            weighted = shares * weight
            with torch.autocast(self.device, torch.bfloat16, enabled=self.mixed_precision):
                logits = self._network(self.member)(batch)
            loss = cross_entropy(logits.float(), weighted, reduction="sum") / weighted.sum()
            if int((step + 1) * share) > int(step * share):
                loss = next(passage_losses) + self.settings.alpha * loss
            yield loss

    def _endless_passage_losses(self, rng: np.random.Generator) -> Iterator[Tensor]:
        while True:
            yield from self._passage_losses(rng)

    def _tensors(self, lessons: Sequence[Lesson]) -> tuple[Batch, Tensor]:
        batch = self.course.featuriser.batch([lesson.window for lesson in lessons])
        shares = torch.from_numpy(np.concatenate([lesson.shares for lesson in lessons]))
        return batch.to(self.device), shares.to(self.device)

    def _dev_macro_f1(self, network: nn.Module) -> float | None:
        if not (dev := self.course.dev):
            return None
        [vote] = Ensemble(self.course.featuriser, [network]).to(self.device).votes(dev.windows)
        return dev.scores(vote)["macro_f1"]
