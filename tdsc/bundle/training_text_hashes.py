"""The texts that a bundle was trained or chosen on, as hashes, so that no test counts them."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from tdsc.features.tokens import text_key


def text_hashes(texts: Iterable[str]) -> np.ndarray:
    """Return a 64-bit hash of each text's `text_key`, by which the splits also tell texts apart."""
    keys = (text_key(text).encode(errors="surrogatepass") for text in texts)
    digests = b"".join(blake2b(key, digest_size=8).digest() for key in keys)
    return np.frombuffer(digests, "<i8")
