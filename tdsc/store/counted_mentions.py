"""Which of a post's scored mentions count, under `only_watchlist` and `skip_self_mentions`.

The model reads a post with all its names hidden, so the others are left out only after scoring.
"""

import unicodedata
from collections.abc import Iterable, Iterator

import pyarrow as pa

from tdsc.config.watchlist import Target
from tdsc.readers.platforms import PLATFORMS
from tdsc.records import MentionRow, short_hash
from tdsc.store.layout import Store

_UNPREFIXED = {None, *(name for name, x in PLATFORMS.items() if x.shares_author_keys)}

Mentions = list[MentionRow] | None


def author_key(author: str, platform: str | None, key: bytes) -> str:
    """Return an author's keyed hash, which is the same however Unicode composes their accents."""
    return key_as_spelled(unicodedata.normalize("NFC", author), platform, key)


def key_as_spelled(author: str, platform: str | None, key: bytes) -> str:
    """Return the keyed hash of exactly these code points, which was the key up to format 4."""
    return short_hash(author if platform in _UNPREFIXED else f"{platform}\0{author}", key)


def counted(store: Store, records: pa.Table, mentions: Iterable[Mentions]) -> Iterator[Mentions]:
    """For each record. Authors are compared by their keys, which is all that a store has."""
    listed = {target.name: target for target in store.watchlist.targets}
    authors = zip(records["author_key"].to_pylist(), records["platform"].to_pylist(), strict=True)
    for own, (author, platform) in zip(mentions, authors, strict=True):
        if own and store.settings.only_watchlist:
            own = [row for row in own if row[0] in listed]
        if own and store.settings.skip_self_mentions:
            selves = {
                name
                for name in {row[0] for row in own}
                for account in _accounts_of(name, listed.get(name))
                if author_key(account, platform, store.author_key) == author
            }
            own = [row for row in own if row[0] not in selves]
        yield own


def _accounts_of(name: str, listed: Target | None) -> Iterator[str]:
    """The authors who are this target, written as a post's `author` is."""
    names = [name, name.replace(" ", "")] if " " in name or name.startswith("@") else []
    if listed:
        names += [name, *listed.accounts, *(x for x in listed.aliases if x.startswith("@"))]
    return (x.removeprefix("@").casefold() for x in names)
