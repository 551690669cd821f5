"""The keyed hash that a store keeps in place of an author's name."""

import unicodedata

from tdsc.readers.platforms.registry import PLATFORMS
from tdsc.records import short_hash

_PLATFORMS_SHARING_KEYS = {
    None,
    *(name for name, platform in PLATFORMS.items() if platform.shares_author_keys),
}
"""On any other platform the platform's name is hashed too, so that its authors are its own."""


def author_key(author: str, platform: str | None, key: bytes) -> str:
    """Return an author's keyed hash, which is the same however Unicode composes their accents."""
    return key_as_spelled(unicodedata.normalize("NFC", author), platform, key)


def key_as_spelled(author: str, platform: str | None, key: bytes) -> str:
    """Return the keyed hash of an author's name as it is spelled, with no Unicode normalisation.

    Stores up to format 4 used this as the author's key.
    """
    name = author if platform in _PLATFORMS_SHARING_KEYS else f"{platform}\0{author}"
    return short_hash(name, key)
