"""Scores mentions by averaging the probabilities of members that share a featuriser."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np
import torch
from torch import Tensor

from tdsc.bundle.batching import (
    IndexedBatch,
    indexed_batches,
)
from tdsc.config.models import ModelConfig
from tdsc.features.featuriser import Featuriser, GivenSpans
from tdsc.features.windows import Window
from tdsc.models.hugging_face_encoder import Encoder
from tdsc.models.member import Member
from tdsc.models.quantised import Int8Linear
from tdsc.models.registry import build_member
from tdsc.models.transformer import Transformer
from tdsc.records import LABELS


class Ensemble:
    """Trained networks, its members, that score mentions together by averaging probabilities.

    Their logits are first divided by `temperature`, to calibrate them. In the methods' shapes, N
    counts the members and M the mentions.
    """

    def __init__(
        self, featuriser: Featuriser, members: Sequence[Member], temperature: float = 1.0
    ) -> None:
        self.featuriser = featuriser
        self.members = [member.eval() for member in members]
        self.temperature = temperature
        self.device = torch.device("cpu")
        self.mixed_precision = False
        self.threads = 1

    @classmethod
    def from_weights(
        cls, config: ModelConfig, featuriser: Featuriser, weights: Sequence[dict[str, Tensor]]
    ) -> Self:
        """Build an ensemble from each member's weights, as a bundle or a checkpoint has them."""
        members = []
        # Building a network draws random numbers, which must not shift the caller's.
        with torch.random.fork_rng(devices=[]):
            for member_weights in weights:
                member = build_member(config, featuriser)
                member.load_for_scoring(member_weights)
                members.append(member)
        return cls(featuriser, members)

    @property
    def is_int8(self) -> bool:
        """Whether the members' linear layers are rounded to int8."""
        return any(isinstance(module, Int8Linear) for module in self.members[0].modules())

    def to(self, device: str, mixed_precision: bool = False) -> Self:
        """Move the members to a device, and set whether they score there in bfloat16.

        Only a transformer encoder that is not int8 gains by mixed precision, so other models ignore
        that request.
        """
        self.device = torch.device(device)
        modules = self.members[0].modules()
        has_encoder = any(isinstance(module, Encoder | Transformer) for module in modules)
        self.mixed_precision = (
            mixed_precision and has_encoder and not self.is_int8 and has_bfloat16(device)
        )
        for member in self.members:
            member.to(self.device)
        if self.device.type == "cuda":
            torch.backends.cudnn.allow_tf32 = False  # or an LSTM would not agree with a CPU's
        return self

    def probabilities(self, texts: Sequence[str], spans: GivenSpans) -> np.ndarray:
        """Return the class probabilities of each span of each text, in order, [spans, 3].

        They are the mean over the members, and do not depend on which texts are batched together.
        """
        return self.member_probabilities(self.featuriser.windows(texts, spans)).mean(axis=0)

    def member_probabilities(self, windows: Sequence[Window]) -> np.ndarray:
        """Return each member's probabilities for featurised texts, [members, mentions, 3]."""
        batches = indexed_batches(self.featuriser, windows, for_gpu=self.device.type == "cuda")
        mentions = sum(len(window.mentions) for window in windows)
        return self.member_probabilities_of(batches, mentions)

    def member_probabilities_of(self, batches: Iterable[IndexedBatch], mentions: int) -> np.ndarray:
        """Return each member's probabilities for ready-made batches, [members, mentions, 3].

        `mentions` is how many the batches hold in all. Each of `self.threads` threads takes whole
        batches, so their number changes no score. An int8 product has one thread, so on a CPU
        torch's own threads are put to whole batches of such a model too.
        """
        by_member = np.empty((len(self.members), mentions, len(LABELS)), dtype=np.float32)

        @torch.inference_mode()
        def score_batch(indexed: IndexedBatch) -> None:
            """Write one batch's probabilities into their rows of `by_member`."""
            rows, batch = indexed
            batch = batch.to(self.device)
            with torch.autocast(self.device.type, torch.bfloat16, enabled=self.mixed_precision):
                logits = torch.stack([member(batch) for member in self.members])
            by_member[:, rows] = (logits.float() / self.temperature).softmax(dim=-1).cpu().numpy()

        threads = self.threads
        if self.is_int8 and self.device.type == "cpu":
            threads = max(threads, torch.get_num_threads())
        if threads > 1:
            _in_threads(score_batch, batches, threads)
        else:
            for indexed in batches:
                score_batch(indexed)
        return by_member


def _in_threads(
    score_batch: Callable[[IndexedBatch], None], batches: Iterable[IndexedBatch], threads: int
) -> None:
    """Score the batches in several threads, within each of which torch starts no more."""
    threads_of_torch = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            list(pool.map(score_batch, batches))
    finally:
        torch.set_num_threads(threads_of_torch)  # or later threads would start with one too


def has_bfloat16(device: str) -> bool:
    """Return whether the device can run mixed precision in bfloat16.

    That type is used on every device, as it has float32's range and cannot overflow. A card from
    before 2020, such as a T4, only emulates it, and keeps to float32.
    """
    return device == "cpu" or torch.cuda.is_bf16_supported(including_emulation=False)
