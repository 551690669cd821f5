"""Averages the probabilities of members that share a featuriser."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from tdsc.config.sections import ModelConfig
from tdsc.features.batches import Window
from tdsc.features.featuriser import Featuriser
from tdsc.models import build_member
from tdsc.records import LABELS, Span

MENTIONS_IN_A_BATCH = 256
TOKENS_IN_A_BATCH = 8192


class Ensemble:
    def __init__(
        self,
        featuriser: Featuriser,
        members: Sequence[nn.Module],
        device: str = "cpu",
        temperature: float = 1.0,
    ) -> None:
        self.featuriser, self.device = featuriser, torch.device(device)
        self.temperature = temperature
        self.members = [member.eval().to(self.device) for member in members]

    @classmethod
    def from_weights(
        cls, config: ModelConfig, featuriser: Featuriser, weights: Sequence[dict[str, Tensor]]
    ) -> Self:
        # Building a network draws random numbers, which must not shift the caller's.
        with torch.random.fork_rng(devices=[]):
            members = [build_member(config, featuriser) for _ in weights]
        for member, member_weights in zip(members, weights, strict=True):
            member.load_state_dict(member_weights)
        return cls(featuriser, members)

    def probabilities(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> np.ndarray:
        """One row for each span of each text, in order, [M, 3]. No row depends on its batch."""
        return self.votes(self.featuriser.windows(texts, spans)).mean(axis=0)

    @torch.inference_mode()
    def votes(self, windows: Sequence[Window]) -> np.ndarray:
        """Each member's probabilities for each mention, [N, M, 3]."""
        bounds = np.cumsum([0, *(len(window.mentions) for window in windows)])
        votes = np.empty((len(self.members), bounds[-1], len(LABELS)), dtype=np.float32)
        for chosen in batches_by_length(windows):
            batch = self.featuriser.batch([windows[index] for index in chosen]).to(self.device)
            logits = torch.stack([member(batch) for member in self.members])
            rows = [row for index in chosen for row in range(bounds[index], bounds[index + 1])]
            votes[:, rows] = (logits / self.temperature).softmax(dim=-1).cpu().numpy()
        return votes


def batches_by_length(windows: Sequence[Window]) -> Iterator[list[int]]:
    """Indices of windows, in batches that have little padding and a bounded size."""
    chosen: list[int] = []
    mentions = 0
    for index in sorted(range(len(windows)), key=lambda index: windows[index].length):
        chosen.append(index)
        mentions += len(windows[index].mentions)
        tokens = len(chosen) * windows[index].length
        if mentions >= MENTIONS_IN_A_BATCH or tokens >= TOKENS_IN_A_BATCH:
            yield chosen
            chosen, mentions = [], 0
    if chosen:
        yield chosen
