"""Saves and loads a bundle. docs/training.md lists its files."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import safetensors.torch
import yaml

from tdsc.bundle.card import model_card
from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.hub import is_on_hub
from tdsc.bundle.learned import text_hashes
from tdsc.bundle.manifest import (
    CARD,
    LEARNED,
    languages_of,
    locate_bundle,
    name_of,
    read_config,
    verify_bundle,
    write_manifest,
)
from tdsc.config import TrainConfig
from tdsc.features.featuriser import Featuriser
from tdsc.files import sha256
from tdsc.models import own_weights

CALIBRATION = "calibration.json"


@dataclass(frozen=True)
class Bundle:
    """`data` has the fingerprint of each file that the config names.

    `fingerprint` is that of the bundle's own files, once they are saved. `learned` has the
    `text_hashes` of what it was trained and chosen on, or None if it does not record them.
    """

    config: TrainConfig
    ensemble: Ensemble
    data: list[dict[str, Any]]
    metrics: dict[str, Any]
    languages: list[str]
    name: str
    fingerprint: str = ""
    learned: np.ndarray | None = None

    def has_learned(self, texts: Sequence[str], path: Path) -> np.ndarray:
        """For each text of a file. A bundle that records no texts knows only the very file."""
        if self.learned is not None:
            return np.isin(text_hashes(texts), self.learned)
        digest = sha256(path)
        files = [file["sha256"] for file in self.data if file["split"] != "test"]
        return np.full(len(texts), digest in files)


def save_bundle(bundle: Bundle, folder: Path) -> Bundle:
    texts = {
        "config.yaml": yaml.safe_dump(bundle.config.model_dump(), sort_keys=False),
        "data.json": json.dumps(bundle.data, indent=2),
        "metrics.json": json.dumps(bundle.metrics, indent=2),
    }
    if bundle.config.training.calibrate:
        texts[CALIBRATION] = json.dumps({"temperature": bundle.ensemble.temperature})
    files = {name: f"{text.rstrip()}\n".encode() for name, text in texts.items()}
    files |= bundle.ensemble.featuriser.files()
    if bundle.learned is not None:
        files[LEARNED] = safetensors.numpy.save({"hashes": bundle.learned})
    for index, member in enumerate(bundle.ensemble.members):
        files[f"members/{index}.safetensors"] = safetensors.torch.save(own_weights(member))
    (folder / "members").mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    saved = replace(bundle, fingerprint=write_manifest(folder, bundle.languages, bundle.name))
    (folder / CARD).write_bytes(f"{model_card(saved)}\n".encode())
    return saved


def load_bundle(name: str | os.PathLike[str]) -> Bundle:
    """`name` is "default", "accurate", "fast", a folder, an s3:// prefix or hf:ORG/NAME."""
    path = locate_bundle(name)
    with path.on_disk() as folder:
        digest = verify_bundle(folder, str(name if is_on_hub(name) else path))
        return _read_bundle(folder, name_of(folder, name), digest)


def load_featuriser(name: str) -> Featuriser:
    with locate_bundle(name).on_disk() as folder:
        return Featuriser.of_bundle(folder, read_config(folder).features.max_tokens)


def _read_bundle(folder: Path, name: str, digest: str) -> Bundle:
    config = read_config(folder)
    data, metrics = (json.loads((folder / f"{x}.json").read_bytes()) for x in ("data", "metrics"))
    featuriser = Featuriser.of_bundle(folder, config.features.max_tokens)
    if featuriser.parser:
        featuriser.parser.require_installed()
    weights = [
        safetensors.torch.load_file(folder / "members" / f"{index}.safetensors")
        for index in range(config.training.members)
    ]
    ensemble = Ensemble.from_weights(config.model, featuriser, weights)
    if config.training.calibrate:
        ensemble.temperature = json.loads((folder / CALIBRATION).read_bytes())["temperature"]
    has_texts = (folder / LEARNED).is_file()
    learned = (
        safetensors.numpy.load((folder / LEARNED).read_bytes())["hashes"] if has_texts else None
    )
    return Bundle(config, ensemble, data, metrics, languages_of(folder), name, digest, learned)
