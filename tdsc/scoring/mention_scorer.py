"""Runs the model on mentions that have been found, in one process or in two steps for a GPU."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import safetensors.torch
import torch

from tdsc.bundle.batching import indexed_batches
from tdsc.bundle.ensemble import Ensemble, IndexedBatch
from tdsc.bundle.save_and_load import load_bundle, load_featuriser
from tdsc.features.batches import Batch
from tdsc.records import LABELS, TargetSpan
from tdsc.scoring.distinct_texts import FoundPerText, RowsPerText
from tdsc.store.paths import stored_model_folder
from tdsc.store.reader import Store


class Scorer:
    """A store's own copy of its sentiment model, loaded onto a device to score mentions."""

    def __init__(
        self, store: Store, device: str = "cpu", mixed_precision: bool = False, threads: int = 1
    ) -> None:
        bundle = load_bundle(str(stored_model_folder(store.folder, "bundle")))
        self.ensemble = bundle.ensemble.to(device, mixed_precision)
        self.ensemble.threads = threads

    def score(self, texts: Sequence[str], found: FoundPerText) -> RowsPerText:
        """Score the mentions found in each text, and return them as rows for the store.

        A text with too many mentions has None, in `found` and in the result.
        """
        return score_found(self.ensemble, texts, found)

    def score_packed(
        self, texts: Sequence[str], found: FoundPerText, packed: Iterable[bytes]
    ) -> RowsPerText:
        """Score the texts' mentions as `score` does, from batches that a `Packer` has prepared."""
        mention_count = sum(len(mentions) for mentions in found if mentions)
        by_member = self.ensemble.member_probabilities_of(map(_unpack_batch, packed), mention_count)
        return mention_rows(texts, found, by_member.mean(axis=0))


class Packer:
    """The work that a CPU does ahead of a GPU: tokens, word pieces, parse trees and padding."""

    def __init__(self, store: Store) -> None:
        self.featuriser = load_featuriser(str(stored_model_folder(store.folder, "bundle")))

    def pack(self, texts: Sequence[str], found: FoundPerText) -> list[bytes]:
        """Return the model's input for these mentions, as batches that can be sent to a GPU."""
        windows = self.featuriser.windows(texts, spans_of(found))
        batches = indexed_batches(self.featuriser, windows, for_gpu=True)
        return [_pack_batch(rows, batch) for rows, batch in batches]


def _pack_batch(rows: np.ndarray, batch: Batch) -> bytes:
    """Serialise a batch's non-empty tensors, to send them to a GPU worker.

    `rows` goes with them, and says where each of the batch's mentions belongs in the results.
    """
    tensors = {name: tensor.contiguous() for name, tensor in batch._asdict().items() if len(tensor)}
    return safetensors.torch.save(tensors | {"rows": torch.from_numpy(rows)})


def _unpack_batch(packed: bytes) -> IndexedBatch:
    """Decode a serialised batch, and return its mentions' places in the results and its tensors."""
    tensors = safetensors.torch.load(packed)
    rows = tensors.pop("rows").numpy()
    return rows, Batch(**tensors)


def score_found(ensemble: Ensemble, texts: Sequence[str], found: FoundPerText) -> RowsPerText:
    """Run the ensemble on each text's found mentions, and return them as scored rows."""
    return mention_rows(texts, found, ensemble.probabilities(texts, spans_of(found)))


def spans_of(found: FoundPerText) -> list[list[TargetSpan]]:
    """Return the span of each text's mentions for the model. A text with too many gets none."""
    return [[mention.span_to_read for mention in mentions or ()] for mentions in found]


def mention_rows(
    texts: Sequence[str], found: FoundPerText, probabilities: np.ndarray
) -> RowsPerText:
    """Join each found mention with its probabilities and most probable label, as a store's row.

    `probabilities` is [M, 3], with one row for each mention of each text, in order.
    """
    scores = zip(probabilities.argmax(axis=1).tolist(), *probabilities.T.tolist(), strict=True)
    rows_per_text: RowsPerText = []
    for text, mentions in zip(texts, found, strict=True):
        if mentions is None:
            rows_per_text.append(None)
            continue
        scored = zip(mentions, islice(scores, len(mentions)), strict=True)
        rows = [
            (target, type_, text[start:end], start, end, LABELS[label], negative, neutral, positive)
            for (start, end, target, type_, _), (label, negative, neutral, positive) in scored
        ]
        rows_per_text.append(rows)
    return rows_per_text
