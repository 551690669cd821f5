"""Which of a post's scored mentions count, under `only_watchlist` and `skip_self_mentions`.

The model reads a post with all its names hidden, so the others are left out only after scoring.
"""

from collections.abc import Iterable, Iterator
from typing import Final

import pyarrow as pa

from tdsc.config.watchlist import Target
from tdsc.records import MentionRow
from tdsc.store.merging.author_keys import author_key
from tdsc.store.reader import Store

_TARGET: Final = 0
"""The place of the target's name in a `MentionRow`."""


def counted_mentions(
    store: Store, records: pa.Table, mentions_by_record: Iterable[list[MentionRow] | None]
) -> Iterator[list[MentionRow] | None]:
    """Yield each record's mentions, without those that the store's settings leave out.

    `only_watchlist` leaves out targets that are not on the watchlist, and `skip_self_mentions` the
    post's own author. Authors are compared by their hashes, which is all that a store has.
    """
    listed = {target.name: target for target in store.watchlist.targets}
    authors = zip(records["author_key"].to_pylist(), records["platform"].to_pylist(), strict=True)
    for mentions, (author, platform) in zip(mentions_by_record, authors, strict=True):
        if mentions and store.settings.only_watchlist:
            mentions = [row for row in mentions if row[_TARGET] in listed]
        if mentions and store.settings.skip_self_mentions:
            names_of_author = {
                name
                for name in {row[_TARGET] for row in mentions}
                for account in _accounts_of_target(name, listed.get(name))
                if author_key(account, platform, store.author_key) == author
            }
            mentions = [row for row in mentions if row[_TARGET] not in names_of_author]
        yield mentions


def _accounts_of_target(name: str, listed: Target | None) -> Iterator[str]:
    """Return the accounts that count as this target's own, written as a post's `author` is.

    A handle or a name of several words is an account itself. If the target is `listed` on the
    watchlist, so are its name, its accounts and its handles there.
    """
    accounts = []
    if " " in name or name.startswith("@"):
        accounts += [name, name.replace(" ", "")]
    if listed:
        handles = [alias for alias in listed.aliases if alias.startswith("@")]
        accounts += [name, *listed.accounts, *handles]
    return (account.removeprefix("@").casefold() for account in accounts)
