"""bundle.json: the format version and the hash of each file, which show any damage."""

import json
import os
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tdsc.errors import InputError
from tdsc.files import file_hashes, fingerprint, local_path, sha256

FORMAT_VERSION = 1
MANIFEST = "bundle.json"
CARD = "README.md"
DEFAULT_BUNDLE = Path(__file__).parents[1] / "shipped" / "bundle"


class Manifest(BaseModel):
    format_version: int
    sha256: dict[str, str] = {}


def locate_bundle(name: str | os.PathLike[str]) -> Path:
    return DEFAULT_BUNDLE if name == "default" else local_path(name)


def write_manifest(folder: Path) -> None:
    """The card is left out, so that its owner can edit it."""
    hashes = {name: digest for name, digest in file_hashes(folder).items() if name != CARD}
    manifest = Manifest(format_version=FORMAT_VERSION, sha256=hashes)
    (folder / MANIFEST).write_text(json.dumps(manifest.model_dump(), indent=2) + "\n")


def verify_bundle(folder: Path) -> str:
    """Refuse a bundle that is not as it was written. Return the fingerprint of its files."""
    if not (folder / MANIFEST).is_file():
        cause = f"not a bundle, as it has no {MANIFEST}" if folder.exists() else "no such bundle"
        raise InputError(f"{folder}: {cause}. Give a folder that `tdsc train` wrote, or default.")
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except ValidationError:
        raise _damaged(folder, f"{MANIFEST} cannot be read") from None
    if manifest.format_version > FORMAT_VERSION:
        raise InputError(
            f"{folder}: bundle format {manifest.format_version} is newer than this tdsc, "
            f"which reads up to {FORMAT_VERSION}. Upgrade tdsc."
        )
    if "config.yaml" not in manifest.sha256:
        raise _damaged(folder, f"{MANIFEST} lists no config")
    for name, digest in manifest.sha256.items():
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        if sha256(folder / name) != digest:
            raise _damaged(folder, f"{name} has changed or is cut short")
    return fingerprint(manifest.sha256)


def _damaged(folder: Path, cause: str) -> InputError:
    return InputError(f"{folder}: the bundle is damaged, {cause}. Copy or train it again.")
