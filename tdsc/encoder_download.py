"""Finds the weights of the published encoder on which a bundle of adapters builds.

A bundle is the folder of a trained model. One of adapters holds no encoder. It names one by its
commit on the Hugging Face Hub and by the hash of its weights, so that every machine, in any year,
scores with the same one.
"""

import logging
import os
from functools import cache
from pathlib import Path

from tdsc.config.models import AdaptedEncoderConfig
from tdsc.errors import InputError
from tdsc.files import local_path, sha256

FOLDER_VARIABLE = "TDSC_ENCODER"
"""The environment variable that names a local copy of a trained bundle's encoder."""
WEIGHTS = "model.safetensors"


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
    """Return the encoder's file of weights, which is downloaded if no folder or cache has it.

    Fail if the config has a hash, and the file does not match it.
    """
    local_copy = os.environ.get(FOLDER_VARIABLE) if config.sha256 else None
    if local_copy or is_folder(config.encoder):
        place = local_path(local_copy or config.encoder)
        weights = place if place.is_file() else place / WEIGHTS
    else:
        weights = _download(config)
    if not weights.is_file():
        raise InputError(f"{weights}: no such file. {_how_to_give_a_folder(config)}")
    if config.sha256 and _sha256(weights) != config.sha256:
        raise InputError(
            f"{weights}: these are not the weights that the model was trained on, or the file is "
            f"cut short. {_how_to_give_a_folder(config)}"
        )
    return weights


def _download(config: AdaptedEncoderConfig) -> Path:
    """Return the encoder's weights from the Hub's cache, downloading them first if needed."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        if not try_to_load_from_cache(config.encoder, WEIGHTS, revision=config.revision):
            logging.getLogger(__name__).warning(
                "Downloading the encoder %s from the Hugging Face Hub. It is kept for later runs.",
                config.encoder,
            )
        return Path(hf_hub_download(config.encoder, WEIGHTS, revision=config.revision))
    except (errors.LocalEntryNotFoundError, errors.HTTPError, errors.HFValidationError):
        raise InputError(
            f"{config.encoder}: this model needs that encoder, which cannot be downloaded from the "
            "Hugging Face Hub. Check the network and HF_HUB_OFFLINE. "
            f"{_how_to_give_a_folder(config)}"
        ) from None


def _how_to_give_a_folder(config: AdaptedEncoderConfig) -> str:
    """Return the advice that ends an error: how to point tdsc at the encoder's weights."""
    if not config.sha256:
        return f"Set model.encoder to a name on the Hub, or to a folder that has {WEIGHTS}."
    if is_folder(config.encoder):
        return f"Set {FOLDER_VARIABLE} to a copy of the folder {config.encoder}."
    return (
        f"To work offline, run `hf download {config.encoder} {WEIGHTS} --revision "
        f"{config.revision} --local-dir FOLDER` on a machine that is online, and set "
        f"{FOLDER_VARIABLE} to a copy of that folder."
    )


def _sha256(weights: Path) -> str:
    """Return the file's hash, which is worked out again only if its size or time has changed."""
    status = weights.stat()
    return _sha256_of_version(weights, status.st_size, status.st_mtime_ns)


@cache
def _sha256_of_version(weights: Path, size: int, modified: int) -> str:
    """Return a file's SHA-256, cached because an encoder has hundreds of megabytes.

    The size and the time of last change are only part of the cache's key.
    """
    return sha256(weights)
