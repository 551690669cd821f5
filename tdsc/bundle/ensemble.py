"""Averages the probabilities of members that share a featuriser."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from tdsc.config import ModelConfig
from tdsc.features.featuriser import Featuriser
from tdsc.models import build_member
from tdsc.records import LABELS, Span

BATCH_SIZE = 128


class Ensemble:
    def __init__(self, featuriser: Featuriser, members: Sequence[nn.Module]) -> None:
        self.featuriser = featuriser
        self.members = [member.eval() for member in members]

    @classmethod
    def from_weights(
        cls, config: ModelConfig, featuriser: Featuriser, weights: Sequence[dict[str, Tensor]]
    ) -> Self:
        # Building a network draws random numbers, which must not shift the caller's.
        with torch.random.fork_rng(devices=[]):
            members = [build_member(config, featuriser.vocabulary.vector_size) for _ in weights]
        for member, member_weights in zip(members, weights, strict=True):
            member.load_state_dict(member_weights)
        return cls(featuriser, members)

    @torch.inference_mode()
    def probabilities(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> np.ndarray:
        """One row for each span of each text, in order, [M, 3]. No row depends on its batch."""
        windows = [
            window
            for text, text_spans in zip(texts, spans, strict=True)
            if text_spans
            for window in self.featuriser.windows(text, text_spans)
        ]
        bounds = np.cumsum([0, *(len(window.mentions) for window in windows)])
        result = np.empty((bounds[-1], len(LABELS)), dtype=np.float32)
        device = next(self.members[0].parameters()).device
        by_length = sorted(range(len(windows)), key=lambda index: len(windows[index].ids))
        for first in range(0, len(windows), BATCH_SIZE):
            chosen = by_length[first : first + BATCH_SIZE]
            batch = self.featuriser.batch([windows[index] for index in chosen]).to(device)
            votes = torch.stack([member(batch).softmax(dim=-1) for member in self.members])
            rows = [row for index in chosen for row in range(bounds[index], bounds[index + 1])]
            result[rows] = votes.mean(dim=0).cpu().numpy()
        return result
