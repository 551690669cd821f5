"""Target-dependent sentiment for social media. Only the names in `__all__` are public."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from tdsc.records import Mention

if TYPE_CHECKING:
    from tdsc.api.model import Model
    from tdsc.api.store_reader import StoreReader

__all__ = ["Mention", "load", "open_store"]


def load(
    bundle: str | os.PathLike[str] = "default", targets: str | os.PathLike[str] | None = None
) -> Model:
    """Load "default", "accurate", "fast", or a folder or s3:// prefix that `tdsc train` wrote.

    `targets` is the path of a watchlist.
    """
    from tdsc.api.model import load_model

    return load_model(bundle, targets)


def open_store(path: str | os.PathLike[str]) -> StoreReader:
    """Open the folder or s3:// prefix that `tdsc score` wrote, to ask it for tables."""
    from tdsc.api.store_reader import StoreReader
    from tdsc.storage import storage_path

    return StoreReader(storage_path(path))
