"""Finds mentions with a store's own recogniser and watchlist."""

from collections.abc import Sequence

from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.files import fingerprint
from tdsc.mentions.finder import Found, find_mentions
from tdsc.mentions.recognisers import Recogniser, load_recogniser, shipped_recogniser
from tdsc.mentions.watching import Watcher
from tdsc.store.layout import WATCHLIST, Store, model_copy


class Finder:
    def __init__(self, store: Store) -> None:
        self.recogniser, self.watcher = _recogniser_of(store), _watcher_of(store)

    def find(self, texts: Sequence[str]) -> list[list[Found]]:
        return find_mentions(texts, self.recogniser, self.watcher)


def _recogniser_of(store: Store) -> Recogniser:
    if store.settings.recogniser != "default":
        return load_recogniser(store.settings.recogniser)
    with model_copy(store.folder, "recogniser").on_disk() as folder:
        return shipped_recogniser(folder)


def _watcher_of(store: Store) -> Watcher | None:
    if not store.settings.watchlist_fingerprint:
        return None
    place = store.folder / WATCHLIST
    watchlist = Watchlist.parse(place.read(), str(place))
    if fingerprint(watchlist.model_dump()) != store.settings.watchlist_fingerprint:
        raise InputError(
            f"{place}: the store's copy was edited. Remove it and run again; "
            "to change a watchlist, use `tdsc rescore`."
        )
    return Watcher(watchlist)
