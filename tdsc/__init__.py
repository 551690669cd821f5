"""Target-dependent sentiment for social media. `load` and `Mention` are the public names."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from tdsc.records import Mention

if TYPE_CHECKING:
    from tdsc.scoring.model import Model

__all__ = ["Mention", "load"]


def load(bundle: str | os.PathLike[str] = "default") -> Model:
    """Load "default", "fast", or the model in a folder or s3:// prefix that `tdsc train` wrote."""
    from tdsc.scoring.model import load_model

    return load_model(bundle)
