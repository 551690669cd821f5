"""Finds the files of a published encoder, on which a bundle of adapters or a recogniser builds.

A bundle is the folder of a trained model. Neither it nor a recogniser's folder holds the encoder.
They name one by its commit on the Hugging Face Hub and by the hashes of its files, so that every
machine, in any year, scores with the same one.
"""

import logging
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tdsc.config.models import AdaptedEncoderConfig
from tdsc.errors import InputError
from tdsc.files import local_path, sha256

FOLDER_VARIABLE = "TDSC_ENCODER"
"""The environment variable that lists local copies of encoders, separated as those of PATH are."""
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"


class PublishedEncoder(NamedTuple):
    """An encoder on the Hugging Face Hub, or in a folder.

    `hashes` has the SHA-256 of each file that a model was trained with, by the file's name. It is
    empty before training.
    """

    name: str
    revision: str | None
    hashes: dict[str, str]


def is_folder(encoder: str) -> bool:
    """Return whether the config's `model.encoder` is a path, not a name on the Hugging Face Hub."""
    return encoder.startswith((".", "/", "~"))


def with_encoder_pinned(config: AdaptedEncoderConfig) -> AdaptedEncoderConfig:
    """Return the config of a model about to be trained, with its encoder's commit and hash added.

    They make later runs load the very same weights. The weights are downloaded if need be. A config
    that has a hash already is only checked against them.
    """
    weights = encoder_weights(config)
    if config.sha256:
        return config
    # The Hub's cache keeps a commit's files in a folder of that name.
    revision = None if is_folder(config.encoder) else weights.parent.name
    return config.model_copy(update={"revision": revision, "sha256": _sha256(weights)})


def encoder_weights(config: AdaptedEncoderConfig) -> Path:
    """Return the file of weights of the encoder that a model's config names."""
    hashes = {WEIGHTS: config.sha256} if config.sha256 else {}
    return encoder_file(PublishedEncoder(config.encoder, config.revision, hashes), WEIGHTS)


def encoder_file(encoder: PublishedEncoder, name: str) -> Path:
    """Return the encoder's file of this name, which is downloaded if no folder or cache has it.

    Fail if the encoder has a hash for the file, and no copy matches it.
    """
    expected = encoder.hashes.get(name)
    faults = []
    for copy in _copies_of(encoder, name):
        if not copy.is_file():
            faults.append(f"{copy}: no such file.")
        elif expected and _sha256(copy) != expected:
            faults.append(f"{copy}: this is not the {name} of {encoder.name}, or it is cut short.")
        else:
            return copy
    raise InputError(" ".join([*faults, _how_to_give_a_folder(encoder)]))


def _copies_of(encoder: PublishedEncoder, name: str) -> list[Path]:
    """Return where the encoder's file may lie. With TDSC_ENCODER set, nothing is downloaded."""
    listed = os.environ.get(FOLDER_VARIABLE, "") if encoder.hashes else ""
    places = [local_path(place) for place in listed.split(os.pathsep) if place]
    if not places and not is_folder(encoder.name):
        return [_download(encoder, name)]
    return [_file_at(place, name) for place in places or [local_path(encoder.name)]]


def _file_at(place: Path, name: str) -> Path:
    """Return the path of an encoder's file, given the encoder's folder or its file of weights."""
    if not place.is_file():
        return place / name
    return place if name == WEIGHTS else place.with_name(name)


def _download(encoder: PublishedEncoder, name: str) -> Path:
    """Return the encoder's file from the Hub's cache, downloading it first if needed."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        is_cached = try_to_load_from_cache(encoder.name, name, revision=encoder.revision)
        if name == WEIGHTS and not is_cached:
            logging.getLogger(__name__).warning(
                "Downloading the encoder %s from the Hugging Face Hub. It is kept for later runs.",
                encoder.name,
            )
        return Path(hf_hub_download(encoder.name, name, revision=encoder.revision))
    except (errors.LocalEntryNotFoundError, errors.HTTPError, errors.HFValidationError):
        raise InputError(
            f"{encoder.name}: this model needs that encoder, which cannot be downloaded from the "
            "Hugging Face Hub. Check the network and HF_HUB_OFFLINE. "
            f"{_how_to_give_a_folder(encoder)}"
        ) from None


def _how_to_give_a_folder(encoder: PublishedEncoder) -> str:
    """Return the advice that ends an error: how to point tdsc at the encoder's files.

    It names the tokenizer too, so that one download serves both a model and a recogniser.
    """
    if not encoder.hashes:
        return f"Set model.encoder to a name on the Hub, or to a folder that has {WEIGHTS}."
    if is_folder(encoder.name):
        return f"Set {FOLDER_VARIABLE} to a copy of the folder {encoder.name}."
    download = (
        f"run `hf download {encoder.name} {WEIGHTS} {TOKENIZER} --revision {encoder.revision} "
        "--local-dir FOLDER` on a machine that is online"
    )
    if not os.environ.get(FOLDER_VARIABLE):
        return f"To work offline, {download}, and set {FOLDER_VARIABLE} to a copy of that folder."
    return (
        f"This model needs {encoder.name}, which no folder in {FOLDER_VARIABLE} holds. Unset that "
        f"variable to have it downloaded. Or {download}, and add a copy of that folder: "
        f"{FOLDER_VARIABLE} takes several, with '{os.pathsep}' between them."
    )


def _sha256(file: Path) -> str:
    """Return the file's hash, which is worked out again only if its size or time has changed."""
    status = file.stat()
    return _sha256_of_version(file, status.st_size, status.st_mtime_ns)


@cache
def _sha256_of_version(file: Path, size: int, modified: int) -> str:
    """Return a file's SHA-256, cached because an encoder has hundreds of megabytes.

    The size and the time of last change are only part of the cache's key.
    """
    return sha256(file)
