"""bundle.json: the format version, the model's name and languages, and the hash of each file."""

import json
import os
from pathlib import Path

import yaml
from pydantic import BaseModel, ValidationError

from tdsc.bundle.hub import download, is_on_hub
from tdsc.config import TrainConfig
from tdsc.config.loading import parse_config
from tdsc.errors import InputError
from tdsc.files import file_hashes, fingerprint, sha256
from tdsc.records import SHIPPED_MODELS
from tdsc.storage import StoragePath, storage_path

FORMAT_VERSION = 4
MANIFEST = "bundle.json"
CARD = "README.md"
LEARNED = "learned.safetensors"
"""The one listed file that a bundle may lack, as its owner leaves it out of a copy to share."""
SHIPPED_BUNDLES = {name: Path(__file__).parents[1] / "shipped" / name for name in SHIPPED_MODELS}


class BundleManifest(BaseModel):
    format_version: int
    name: str | None = None
    languages: list[str] | None = None
    sha256: dict[str, str] = {}


def locate_bundle(name: str | os.PathLike[str]) -> StoragePath:
    if is_on_hub(name):
        return storage_path(download(str(name), MANIFEST, optional=[CARD, LEARNED]))
    return storage_path(SHIPPED_BUNDLES[name] if name in SHIPPED_MODELS else name)


def write_manifest(folder: Path, languages: list[str], name: str | None = None) -> str:
    """Return the fingerprint. The card is left out of it, so that its owner can edit it."""
    hashes = {file: digest for file, digest in file_hashes(folder).items() if file != CARD}
    manifest = BundleManifest(
        format_version=FORMAT_VERSION, name=name, languages=languages, sha256=hashes
    )
    (folder / MANIFEST).write_text(json.dumps(manifest.model_dump(), indent=2) + "\n")
    return fingerprint(hashes)


def verify_bundle(folder: Path, origin: str = "") -> str:
    """Refuse a bundle that is not as it was written. Return the fingerprint of its files.

    Errors name the `origin`, where the folder is a copy.
    """
    where = origin or str(folder)
    if not (folder / MANIFEST).is_file():
        is_there = folder.is_file() or any(folder.glob("*"))
        cause = f"not a bundle, as it has no {MANIFEST}" if is_there else "no such bundle"
        raise InputError(
            f"{where}: {cause}. Give default, accurate, fast or a folder that `tdsc train` wrote."
        )
    try:
        manifest = BundleManifest.model_validate_json((folder / MANIFEST).read_bytes())
    except ValidationError:
        raise _damaged(where, f"{MANIFEST} cannot be read") from None
    if manifest.format_version > FORMAT_VERSION:
        raise InputError(
            f"{where}: bundle format {manifest.format_version} is newer than this tdsc, "
            f"which reads up to {FORMAT_VERSION}. Upgrade tdsc."
        )
    if "config.yaml" not in manifest.sha256:
        raise _damaged(where, f"{MANIFEST} lists no config")
    for name, digest in manifest.sha256.items():
        if not (folder / name).is_file():
            if name == LEARNED:
                continue
            raise _damaged(where, f"{name} is missing")
        if sha256(folder / name) != digest:
            raise _damaged(where, f"{name} has changed or is cut short")
    return fingerprint(manifest.sha256)


def read_config(folder: Path) -> TrainConfig:
    """Read a bundle's config. It may not extend another, which would lie outside the bundle."""
    path = folder / "config.yaml"
    return parse_config(TrainConfig, path.read_bytes(), str(path))


def name_of(folder: Path, given: str | os.PathLike[str]) -> str:
    """That of a verified bundle. One that records none is named after its place, as `given`."""
    if name := BundleManifest.model_validate_json((folder / MANIFEST).read_bytes()).name:
        return name
    if is_on_hub(given):
        return str(given).partition("/")[2].partition("@")[0]
    return locate_bundle(given).resolve().name


def languages_of(folder: Path) -> list[str]:
    """Those that a verified bundle reads. Empty if they are not known.

    Formats 1 and 2 do not say, but a model on the English word vectors reads only English.
    """
    manifest = BundleManifest.model_validate_json((folder / MANIFEST).read_bytes())
    if manifest.languages is not None:
        return manifest.languages
    config = yaml.safe_load((folder / "config.yaml").read_bytes())
    is_english = config["features"]["vectors"].startswith(("default", "en_core_"))
    return ["en"] if is_english and not config["model"].get("encoder") else []


def _damaged(where: str, cause: str) -> InputError:
    return InputError(f"{where}: the bundle is damaged, {cause}. Copy or train it again.")
