"""Trains one member: an epoch on passages alone, then the joint loss (MTTDSC's eq. 4)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from tdsc.bundle.ensemble import Ensemble
from tdsc.config import TrainConfig
from tdsc.evaluation.sentiment import evaluate
from tdsc.features.featuriser import Batch, Featuriser
from tdsc.models import build_member
from tdsc.records import Example
from tdsc.training.checkpoint import Checkpoint, Epoch
from tdsc.training.lessons import Lesson, shuffled_batches


@dataclass(frozen=True)
class Course:
    """All that a member needs in order to train. It holds no test data."""

    config: TrainConfig
    featuriser: Featuriser
    targets: list[Lesson]
    passages: list[Lesson]
    dev: list[Example]


class MemberTraining:
    """Each epoch is seeded by member and number, so a resumed run equals an unbroken one."""

    def __init__(self, course: Course, member: int, folder: Path, device: str = "cpu") -> None:
        self.course, self.settings = course, course.config.training
        self.seed = self.settings.seed + member
        self.device = torch.device(device)
        torch.manual_seed(self.seed)
        vector_size = course.featuriser.vocabulary.vector_size
        self.network = build_member(course.config.model, vector_size).to(self.device)
        self.optimizer = torch.optim.Adam(self.network.parameters(), self.settings.learning_rate)
        self.checkpoint = Checkpoint(folder, member)
        self.history = self.checkpoint.history()
        if self.history:
            self.checkpoint.restore(self.network, self.optimizer)

    def run(self) -> None:
        while len(self.history) <= self.settings.epochs:
            self.run_epoch()

    def run_epoch(self) -> None:
        number = len(self.history)
        rng = np.random.default_rng([self.seed, number])
        torch.manual_seed(int(rng.integers(2**63)))
        decay = self.settings.learning_rate_decay ** max(number - 1, 0)
        self.optimizer.param_groups[0]["lr"] = self.settings.learning_rate * decay
        self.network.train()
        losses = []
        for loss in self._joint_losses(rng) if number else self._passage_losses(rng):
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
            losses.append(loss.item())
        alone = Ensemble(self.course.featuriser, [self.network])
        dev_macro_f1 = evaluate(alone, self.course.dev)["macro_f1"] if number else None
        self.history.append(Epoch(number, float(np.mean(losses)), dev_macro_f1))
        self.checkpoint.save(self.network, self.optimizer, self.history)

    def _passage_losses(self, rng: np.random.Generator) -> Iterator[Tensor]:
        for lessons in shuffled_batches(self.course.passages, self.settings.batch_size, rng):
            batch, labels = self._tensors(lessons)
            yield cross_entropy(self.network.passage_logits(batch), labels)

    def _joint_losses(self, rng: np.random.Generator) -> Iterator[Tensor]:
        """A step takes a batch of each task. Passages start over when they run out."""
        passage_losses: Iterator[Tensor] = iter(())
        for lessons in shuffled_batches(self.course.targets, self.settings.batch_size, rng):
            if (passage_loss := next(passage_losses, None)) is None:
                passage_losses = self._passage_losses(rng)
                passage_loss = next(passage_losses)
            batch, labels = self._tensors(lessons)
            yield passage_loss + self.settings.alpha * cross_entropy(self.network(batch), labels)

    def _tensors(self, lessons: Sequence[Lesson]) -> tuple[Batch, Tensor]:
        batch = self.course.featuriser.batch([lesson.window for lesson in lessons])
        labels = [label for lesson in lessons for label in lesson.labels]
        return batch.to(self.device), torch.tensor(labels, device=self.device)
