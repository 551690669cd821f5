"""Saves and loads a bundle. docs/training.md lists its files."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import yaml

from tdsc.bundle.card import model_card
from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.manifest import CARD, languages_of, locate_bundle, verify_bundle, write_manifest
from tdsc.config import TrainConfig, load_config
from tdsc.features.featuriser import Featuriser

CALIBRATION = "calibration.json"


@dataclass(frozen=True)
class Bundle:
    """`data` has the fingerprint of each file that the config names."""

    config: TrainConfig
    ensemble: Ensemble
    data: list[dict[str, Any]]
    metrics: dict[str, Any]
    languages: list[str]


def save_bundle(bundle: Bundle, folder: Path) -> None:
    texts = {
        "config.yaml": yaml.safe_dump(bundle.config.model_dump(), sort_keys=False),
        "data.json": json.dumps(bundle.data, indent=2),
        "metrics.json": json.dumps(bundle.metrics, indent=2),
        CARD: model_card(bundle.config, bundle.data, bundle.metrics),
    }
    if bundle.config.training.calibrate:
        texts[CALIBRATION] = json.dumps({"temperature": bundle.ensemble.temperature})
    files = {name: f"{text.rstrip()}\n".encode() for name, text in texts.items()}
    files |= bundle.ensemble.featuriser.files()
    for index, member in enumerate(bundle.ensemble.members):
        files[f"members/{index}.safetensors"] = safetensors.torch.save(member.state_dict())
    (folder / "members").mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    write_manifest(folder, bundle.languages)


def load_bundle(name: str | os.PathLike[str]) -> Bundle:
    """`name` is "default", "fast", a folder or an s3:// prefix."""
    path = locate_bundle(name)
    with path.on_disk() as folder:
        verify_bundle(folder, str(path))
        return _read_bundle(folder)


def load_featuriser(name: str) -> Featuriser:
    with locate_bundle(name).on_disk() as folder:
        config = load_config(TrainConfig, folder / "config.yaml")
        return Featuriser.of_bundle(folder, config.features.max_tokens)


def _read_bundle(folder: Path) -> Bundle:
    config = load_config(TrainConfig, folder / "config.yaml")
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
    return Bundle(config, ensemble, data, metrics, languages_of(folder))
