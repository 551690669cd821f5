"""Hashes a bundle's training and dev texts, so that a later test can leave those texts out."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from tdsc.features.tokens import text_key


def text_hashes(texts: Iterable[str]) -> np.ndarray:
    """Return a 64-bit hash of each text, by which to tell whether a model was trained on it.

    Case, punctuation, links, handles and numbers do not count. The same `text_key` keeps the
    training, dev and test splits apart.
    """
    keys = (text_key(text).encode(errors="surrogatepass") for text in texts)
    digests = b"".join(blake2b(key, digest_size=8).digest() for key in keys)
    return np.frombuffer(digests, "<i8")
