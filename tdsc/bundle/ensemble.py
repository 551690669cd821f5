"""Averages the probabilities of members that share a featuriser."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from tdsc.config.training import ModelConfig
from tdsc.features.batches import Batch, Window
from tdsc.features.featuriser import Featuriser, GivenSpans
from tdsc.models import load_member
from tdsc.models.compact_encoder import Transformer
from tdsc.models.encoder import Encoder
from tdsc.models.quantised import Int8Linear
from tdsc.records import LABELS

MENTIONS_IN_A_BATCH = 256
TOKENS_IN_A_BATCH = 8192
GPU_BATCH_FACTOR = 4
ENCODER_TOKENS_IN_A_CPU_BATCH = 1024
"""An encoder's states for more would not stay in the processor's cache."""

IndexedBatch = tuple[np.ndarray, Batch]
"""A batch, and the place of each of its mentions among those of all windows."""


class Ensemble:
    def __init__(
        self, featuriser: Featuriser, members: Sequence[nn.Module], temperature: float = 1.0
    ) -> None:
        self.featuriser, self.temperature = featuriser, temperature
        self.members = [member.eval() for member in members]
        self.device, self.mixed_precision, self.threads = torch.device("cpu"), False, 1

    def to(self, device: str, mixed_precision: bool = False) -> Self:
        """Move the members. Only an encoder in floats gains by mixed precision, and takes it."""
        self.device = torch.device(device)
        modules = list(self.members[0].modules())
        has_encoder = any(isinstance(module, Encoder | Transformer) for module in modules)
        in_floats = not any(isinstance(module, Int8Linear) for module in modules)
        self.mixed_precision = (
            mixed_precision and has_encoder and in_floats and has_bfloat16(device)
        )
        for member in self.members:
            member.to(self.device)
        if self.device.type == "cuda":
            torch.backends.cudnn.allow_tf32 = False  # or an LSTM would not agree with a CPU's
        return self

    @classmethod
    def from_weights(
        cls, config: ModelConfig, featuriser: Featuriser, weights: Sequence[dict[str, Tensor]]
    ) -> Self:
        # Building a network draws random numbers, which must not shift the caller's.
        with torch.random.fork_rng(devices=[]):
            return cls(featuriser, [load_member(config, featuriser, own) for own in weights])

    def probabilities(self, texts: Sequence[str], spans: GivenSpans) -> np.ndarray:
        """One row for each span of each text, in order, [M, 3]. No row depends on its batch."""
        return self.member_probabilities(self.featuriser.windows(texts, spans)).mean(axis=0)

    def member_probabilities(self, windows: Sequence[Window]) -> np.ndarray:
        """Each member's probabilities for each mention, [N, M, 3]."""
        batches = indexed_batches(self.featuriser, windows, for_gpu=self.device.type == "cuda")
        return self.member_probabilities_of(
            batches, sum(len(window.mentions) for window in windows)
        )

    def member_probabilities_of(self, batches: Iterable[IndexedBatch], mentions: int) -> np.ndarray:
        """Each of `threads` threads takes whole batches, so their number changes no score."""
        by_member = np.empty((len(self.members), mentions, len(LABELS)), dtype=np.float32)

        @torch.inference_mode()
        def fill(indexed: IndexedBatch) -> None:
            rows, batch = indexed[0], indexed[1].to(self.device)
            with torch.autocast(self.device.type, torch.bfloat16, enabled=self.mixed_precision):
                logits = torch.stack([member(batch) for member in self.members])
            by_member[:, rows] = (logits.float() / self.temperature).softmax(dim=-1).cpu().numpy()

        with ThreadPoolExecutor(self.threads) as pool:
            list((pool.map if self.threads > 1 else map)(fill, batches))
        return by_member


def has_bfloat16(device: str) -> bool:
    """Mixed precision is bfloat16 on every device, as it has float32's range and cannot overflow.

    A card from before 2020, such as a T4, only emulates it, and keeps to float32.
    """
    return device == "cpu" or torch.cuda.is_bf16_supported(including_emulation=False)


def indexed_batches(
    featuriser: Featuriser, windows: Sequence[Window], for_gpu: bool = False
) -> Iterator[IndexedBatch]:
    bounds = np.cumsum([0, *(len(window.mentions) for window in windows)]).tolist()
    for chosen in batches_by_length(windows, for_gpu):
        rows = [row for index in chosen for row in range(bounds[index], bounds[index + 1])]
        yield np.array(rows, dtype=int), featuriser.batch([windows[index] for index in chosen])


def batches_by_length(windows: Sequence[Window], for_gpu: bool = False) -> Iterator[list[int]]:
    """Indices of windows, in batches that have little padding and a bounded size."""
    factor = GPU_BATCH_FACTOR if for_gpu else 1
    most_tokens = factor * TOKENS_IN_A_BATCH
    if windows and windows[0].pieces and not for_gpu:
        most_tokens = ENCODER_TOKENS_IN_A_CPU_BATCH
    chosen: list[int] = []
    mentions = 0
    for index in sorted(range(len(windows)), key=lambda index: windows[index].length):
        chosen.append(index)
        mentions += len(windows[index].mentions)
        tokens = len(chosen) * windows[index].length
        if mentions >= factor * MENTIONS_IN_A_BATCH or tokens >= most_tokens:
            yield chosen
            chosen, mentions = [], 0
    if chosen:
        yield chosen
