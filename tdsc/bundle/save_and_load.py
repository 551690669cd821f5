"""Saves and loads a bundle. `layout.py` names its files."""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import safetensors.numpy
import safetensors.torch
import yaml

from tdsc.bundle.bundle import Bundle
from tdsc.bundle.card import model_card
from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.hub import is_on_hub
from tdsc.bundle.layout import (
    CALIBRATION,
    CARD,
    CONFIG,
    DATA,
    LEARNED,
    MEMBERS,
    METRICS,
    member_file,
)
from tdsc.bundle.locate import locate_bundle
from tdsc.bundle.manifest import (
    bundle_languages,
    bundle_name,
    read_config,
    verify_bundle,
    write_manifest,
)
from tdsc.config import TrainConfig
from tdsc.features.featuriser import Featuriser


def save_bundle(bundle: Bundle, folder: Path) -> Bundle:
    """Write the bundle's files, manifest and model card. Return it with its fingerprint."""
    files = _files_of(bundle)
    (folder / MEMBERS).mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    saved = replace(bundle, fingerprint=write_manifest(folder, bundle.languages, bundle.name))
    (folder / CARD).write_bytes(f"{model_card(saved)}\n".encode())
    return saved


def load_bundle(name: str | os.PathLike[str]) -> Bundle:
    """Find a bundle, check that its files are whole, and load it.

    `name` is that of a shipped model, a folder, an s3:// prefix or hf:ORG/NAME.
    """
    path = locate_bundle(name)
    with path.on_disk() as folder:
        fingerprint = verify_bundle(folder, str(name if is_on_hub(name) else path))
        config = read_config(folder)
        return Bundle(
            config=config,
            ensemble=_read_ensemble(folder, config),
            data=json.loads((folder / DATA).read_bytes()),
            metrics=json.loads((folder / METRICS).read_bytes()),
            languages=bundle_languages(folder),
            name=bundle_name(folder, name),
            fingerprint=fingerprint,
            learned=_read_text_hashes(folder),
        )


def load_featuriser(name: str) -> Featuriser:
    """Load only a bundle's featuriser, without its members and without checking its files."""
    with locate_bundle(name).on_disk() as folder:
        return _read_featuriser(folder, read_config(folder))


def _files_of(bundle: Bundle) -> dict[str, bytes]:
    """Return the content of each of the bundle's files by name, but for its manifest and card."""
    texts = {
        CONFIG: yaml.safe_dump(bundle.config.model_dump(), sort_keys=False),
        DATA: json.dumps(bundle.data, indent=2),
        METRICS: json.dumps(bundle.metrics, indent=2),
    }
    if bundle.config.training.calibrate:
        texts[CALIBRATION] = json.dumps({"temperature": bundle.ensemble.temperature})
    files = {name: f"{text.rstrip()}\n".encode() for name, text in texts.items()}
    files |= bundle.ensemble.featuriser.files()
    if bundle.learned is not None:
        files[LEARNED] = safetensors.numpy.save({"hashes": bundle.learned})
    for index, member in enumerate(bundle.ensemble.members):
        files[member_file(index)] = safetensors.torch.save(member.weights_to_save())
    return files


def _read_featuriser(folder: Path, config: TrainConfig) -> Featuriser:
    recogniser = config.data.recogniser or "default"
    return Featuriser.of_bundle(folder, config.features.max_tokens, recogniser)


def _read_ensemble(folder: Path, config: TrainConfig) -> Ensemble:
    """Load a bundle's featuriser, its members' weights and its calibration temperature.

    Fail if the model needs a dependency parser that is not installed.
    """
    featuriser = _read_featuriser(folder, config)
    if featuriser.parser:
        featuriser.parser.require_installed()
    weights = [
        safetensors.torch.load_file(folder / member_file(index))
        for index in range(config.training.members)
    ]
    ensemble = Ensemble.from_weights(config.model, featuriser, weights)
    if config.training.calibrate:
        ensemble.temperature = json.loads((folder / CALIBRATION).read_bytes())["temperature"]
    return ensemble


def _read_text_hashes(folder: Path) -> np.ndarray | None:
    """Return the hashes of a bundle's training and dev texts, or None if it lacks that file."""
    path = folder / LEARNED
    return safetensors.numpy.load(path.read_bytes())["hashes"] if path.is_file() else None
