"""Writes and reads bundle.json, and checks a bundle's files against it.

It has the format version, the model's name and languages, and the hash of each file.
"""

import json
import os
from pathlib import Path

import yaml
from pydantic import BaseModel, ValidationError

from tdsc.bundle.hub import is_on_hub
from tdsc.bundle.layout import CARD, CONFIG, LEARNED, MANIFEST
from tdsc.bundle.locate import (
    locate_bundle,
)
from tdsc.config import TrainConfig
from tdsc.config.loading import parse_config
from tdsc.errors import InputError
from tdsc.files import file_hashes, fingerprint, sha256
from tdsc.records import SHIPPED_MODELS

FORMAT_VERSION = 4


class BundleManifest(BaseModel):
    """The content of bundle.json. Bundles of earlier formats may have no name or languages."""

    format_version: int
    name: str | None = None
    languages: list[str] | None = None
    sha256: dict[str, str] = {}  # by each file's path in the bundle


def write_manifest(folder: Path, languages: list[str], name: str | None = None) -> str:
    """Write bundle.json, with the hash of each file in a folder, and return one hash of them all.

    That is the bundle's fingerprint. The model card is left out of both, so that its owner can edit
    it.
    """
    hashes = {file: digest for file, digest in file_hashes(folder).items() if file != CARD}
    manifest = BundleManifest(
        format_version=FORMAT_VERSION, name=name, languages=languages, sha256=hashes
    )
    (folder / MANIFEST).write_text(json.dumps(manifest.model_dump(), indent=2) + "\n")
    return fingerprint(hashes)


def verify_bundle(folder: Path, origin: str = "") -> str:
    """Check a bundle's files against the hashes in bundle.json, and return its fingerprint.

    Fail if a file has changed, or if one is missing other than the optional hashes of its training
    texts. If the folder is a copy, errors name its `origin`.
    """
    where = origin or str(folder)
    manifest = _usable_manifest(folder, where)
    for name, digest in manifest.sha256.items():
        if not (folder / name).is_file():
            if name == LEARNED:
                continue
            raise _damage_error(where, f"{name} is missing")
        if sha256(folder / name) != digest:
            raise _damage_error(where, f"{name} has changed or is cut short")
    return fingerprint(manifest.sha256)


def read_config(folder: Path) -> TrainConfig:
    """Read a bundle's config. It may not extend another, which would lie outside the bundle."""
    path = folder / CONFIG
    return parse_config(TrainConfig, path.read_bytes(), str(path))


def bundle_name(folder: Path, given: str | os.PathLike[str]) -> str:
    """Return the model's name from the bundle.json in its folder.

    If that has none, take the name of the folder or Hub repository that the user asked for, which
    is `given`.
    """
    recorded = _read_manifest(folder).name
    if recorded:
        return recorded
    if is_on_hub(given):
        name_and_revision = str(given).partition("/")[2]
        return name_and_revision.partition("@")[0]
    return locate_bundle(given).resolve().name


def bundle_languages(folder: Path) -> list[str]:
    """Return the codes of the languages that a model can read, or [] if they are not known.

    Bundles of formats 1 and 2 do not say, but a model on the English word vectors reads only
    English.
    """
    manifest = _read_manifest(folder)
    if manifest.languages is not None:
        return manifest.languages
    config = yaml.safe_load((folder / CONFIG).read_bytes())
    has_english_vectors = config["features"]["vectors"].startswith(("default", "en_core_"))
    return ["en"] if has_english_vectors and not config["model"].get("encoder") else []


def _read_manifest(folder: Path) -> BundleManifest:
    return BundleManifest.model_validate_json((folder / MANIFEST).read_bytes())


def _usable_manifest(folder: Path, where: str) -> BundleManifest:
    """Read bundle.json. Fail if it is missing, damaged or of a newer format than tdsc reads."""
    if not (folder / MANIFEST).is_file():
        has_something = folder.is_file() or any(folder.glob("*"))
        cause = f"not a bundle, as it has no {MANIFEST}" if has_something else "no such bundle"
        raise InputError(
            f"{where}: {cause}. Name one of the built-in models ({', '.join(SHIPPED_MODELS)}), "
            "or give a model folder that `tdsc train` wrote."
        )
    try:
        manifest = _read_manifest(folder)
    except ValidationError:
        raise _damage_error(where, f"{MANIFEST} cannot be read") from None
    if manifest.format_version > FORMAT_VERSION:
        raise InputError(
            f"{where}: a newer tdsc saved this model, in bundle format {manifest.format_version} "
            f"(this one reads up to {FORMAT_VERSION}). Upgrade tdsc."
        )
    if CONFIG not in manifest.sha256:
        raise _damage_error(where, f"{MANIFEST} lists no config")
    return manifest


def _damage_error(where: str, cause: str) -> InputError:
    """Return the error to raise for a bundle whose files are not as they were written."""
    return InputError(
        f"{where}: the bundle is damaged: {cause}. Copy the model again, or train it again."
    )
