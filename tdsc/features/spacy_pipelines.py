"""Loads the spaCy pipelines that word vectors and dependency trees come from."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tdsc.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language


def load_pipeline(name: str, exclude: Sequence[str] = ()) -> "Language":
    """Load a spaCy pipeline without the `exclude`d components, or say how to install it."""
    import spacy

    try:
        return spacy.load(name, exclude=exclude)
    except (OSError, ValueError, AttributeError) as error:
        remedy = f"`python -m spacy download {name}`"
        if name in ("en_core_web_sm", "en_core_web_lg"):
            remedy = f"`make spacy-models` or {remedy}"
        raise InputError(f"{name}: no such spaCy pipeline. Install it with {remedy}.") from error
