"""Finds the folder that a model's name stands for: a shipped one, the user's, or the Hub's."""

import os
from pathlib import Path

from tdsc.bundle.hub import download, is_on_hub
from tdsc.records import SHIPPED_MODELS
from tdsc.storage import StoragePath, storage_path

SHIPPED_BUNDLES = {name: Path(__file__).parents[1] / "shipped" / name for name in SHIPPED_MODELS}


def locate_bundle(name: str | os.PathLike[str]) -> StoragePath:
    """Return the folder of the bundle with this name. One on the Hub is downloaded first."""
    if is_on_hub(name):
        return storage_path(download(str(name)))
    return storage_path(SHIPPED_BUNDLES[name] if name in SHIPPED_MODELS else name)
