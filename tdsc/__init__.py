"""Target-dependent sentiment for social media.

`load` returns a model that scores your own texts and tables. `open_store` reads the results of
`tdsc score`. Only the names in `__all__` are public; all else is internal and may change.
"""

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
    """Load a model that finds the targets in texts and scores the stance toward each.

    Args:
        bundle: One of the shipped models "default", "accurate", "multilingual" and "fast", a folder
            or s3:// prefix that `tdsc train` wrote, or "hf:ORG/NAME" for such a folder on the
            Hugging Face Hub.
        targets: The path of a watchlist, a YAML file of targets and their aliases. Mentions of
            those are reported under the watchlist's names. Other targets are still found.

    Returns:
        A `Model`. Its `predict` takes a list of texts, and its `score` takes a table.

    Raises:
        ValueError: If the bundle or the watchlist is missing, damaged or invalid.

    Example:
        model = tdsc.load("fast", targets="watchlist.yaml")
        model.predict(["Dana Whitfield was brilliant tonight"])
    """
    from tdsc.api.model import load_model

    return load_model(bundle, targets)


def open_store(path: str | os.PathLike[str]) -> StoreReader:
    """Open a store that `tdsc score` wrote, to ask it questions.

    Args:
        path: The store's folder or s3:// prefix.

    Returns:
        A `StoreReader`, with the questions `table`, `compare` and `why`.

    Raises:
        ValueError: If there is no store at that path.

    Example:
        tdsc.open_store("my-store").table(per="week", targets=["Joe Biden"])
    """
    from tdsc.api.store_reader import StoreReader
    from tdsc.storage import storage_path

    return StoreReader(storage_path(path))
