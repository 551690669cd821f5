"""A bundle in memory: a trained ensemble, and the record of how it was made."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.training_text_hashes import text_hashes
from tdsc.config import TrainConfig
from tdsc.files import sha256


@dataclass(frozen=True)
class Bundle:
    """A trained ensemble with its config, its scores and the fingerprints of its data."""

    config: TrainConfig
    ensemble: Ensemble
    data: list[dict[str, Any]]  # the fingerprint of each file that the config names
    metrics: dict[str, Any]
    languages: list[str]  # those that it reads; empty if they are not known
    name: str
    fingerprint: str = ""  # of the bundle's own files, once they are saved
    learned: np.ndarray | None = None  # `text_hashes` of what it was trained and chosen on, if kept

    def has_learned(self, texts: Sequence[str], path: Path) -> np.ndarray:
        """Return, for each text of a labelled file, whether it was in the training or dev data.

        A bundle that keeps no hashes of its texts can tell only whether it used the very file at
        `path`, and gives that answer for every text.
        """
        if self.learned is not None:
            return np.isin(text_hashes(texts), self.learned)
        files_learned = [file["sha256"] for file in self.data if file["split"] != "test"]
        return np.full(len(texts), sha256(path) in files_learned)
