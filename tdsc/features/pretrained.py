"""Published word vectors, read from a spaCy pipeline."""

from typing import NamedTuple

import numpy as np

from tdsc.errors import InputError


class WordVectors(NamedTuple):
    """Lower-case words, the most frequent first, and one row of `table` for each."""

    words: list[str]
    table: np.ndarray


def read_spacy_vectors(name: str) -> WordVectors:
    import spacy

    try:
        vocab = spacy.load(name, enable=[]).vocab
    except OSError as error:
        raise InputError(
            f"{name}: no such spaCy pipeline. Install it with `python -m spacy download {name}`."
        ) from error
    rows: dict[str, int] = {}
    for key, row in vocab.vectors.key2row.items():
        rows.setdefault(vocab.strings[key].lower(), row)
    if not rows:
        raise InputError(f"{name}: this pipeline has no word vectors. Use en_core_web_lg.")
    return WordVectors(list(rows), np.asarray(vocab.vectors.data)[list(rows.values())])
