"""Scores mentions with a store's own bundle, in one process or in two steps for a GPU."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import safetensors.torch
import torch

from tdsc.bundle.ensemble import indexed_batches
from tdsc.bundle.folder import load_bundle, load_featuriser
from tdsc.features.batches import Batch
from tdsc.mentions.finder import Found
from tdsc.records import LABELS, MentionRow, TargetSpan
from tdsc.store.layout import Store, model_copy

AllFound = Sequence[Sequence[Found] | None]
AllRows = list[list[MentionRow] | None]
"""In both, None is for a text with too many mentions."""


class Scorer:
    def __init__(
        self, store: Store, device: str = "cpu", mixed_precision: bool = False, threads: int = 1
    ) -> None:
        bundle = load_bundle(str(model_copy(store.folder, "bundle")))
        self.ensemble = bundle.ensemble.to(device, mixed_precision)
        self.ensemble.threads = threads

    def score(self, texts: Sequence[str], found: AllFound) -> AllRows:
        return mention_rows(texts, found, self.ensemble.probabilities(texts, spans_of(found)))

    def score_packed(
        self, texts: Sequence[str], found: AllFound, packed: Iterable[bytes]
    ) -> AllRows:
        """The same, from the batches that a `Packer` has made of these texts."""
        batches = ((x.pop("rows").numpy(), Batch(**x)) for x in map(safetensors.torch.load, packed))
        by_member = self.ensemble.member_probabilities_of(batches, sum(map(len, spans_of(found))))
        return mention_rows(texts, found, by_member.mean(axis=0))


class Packer:
    """Does on a CPU all that comes before the network: tokens, pieces, trees and padding."""

    def __init__(self, store: Store) -> None:
        self.featuriser = load_featuriser(str(model_copy(store.folder, "bundle")))

    def pack(self, texts: Sequence[str], found: AllFound) -> list[bytes]:
        windows = self.featuriser.windows(texts, spans_of(found))
        return [
            safetensors.torch.save(
                {
                    name: tensor.contiguous()
                    for name, tensor in batch._asdict().items()
                    if len(tensor)
                }
                | {"rows": torch.from_numpy(rows)}
            )
            for rows, batch in indexed_batches(self.featuriser, windows, for_gpu=True)
        ]


def spans_of(found: AllFound) -> list[list[TargetSpan]]:
    return [[mention.span_to_read for mention in mentions or ()] for mentions in found]


def mention_rows(texts: Sequence[str], found: AllFound, probabilities: np.ndarray) -> AllRows:
    scores = zip(probabilities.argmax(axis=1).tolist(), *probabilities.T.tolist(), strict=True)
    return [
        [
            (target, type_, text[start:end], start, end, LABELS[label], negative, neutral, positive)
            for (start, end, target, type_, _), (label, negative, neutral, positive) in zip(
                mentions, islice(scores, len(mentions)), strict=True
            )
        ]
        if mentions is not None
        else None
        for text, mentions in zip(texts, found, strict=True)
    ]
