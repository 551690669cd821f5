"""The file in which a recogniser's folder names the published encoder that it builds on.

It is read without torch, so a run can fetch the encoder before it starts.
"""

import json
from pathlib import Path
from typing import Any

from tdsc.encoder_download import PublishedEncoder

ENCODER_FILE = "encoder.json"


def has_encoder(folder: Path) -> bool:
    """Return whether the recogniser in this folder builds on a published encoder."""
    return (folder / ENCODER_FILE).exists()


def read_encoder(folder: Path) -> tuple[PublishedEncoder, dict[str, Any]]:
    """Read the name, revision and architecture of a recogniser's encoder, without loading it."""
    saved = json.loads((folder / ENCODER_FILE).read_bytes())
    architecture = saved.pop("architecture")
    return PublishedEncoder(**saved), architecture


def write_encoder(folder: Path, encoder: PublishedEncoder, architecture: dict[str, Any]) -> None:
    """Name an encoder, and its architecture, in a recogniser's folder."""
    saved = encoder._asdict() | {"architecture": architecture}
    (folder / ENCODER_FILE).write_text(json.dumps(saved, indent=2) + "\n")
