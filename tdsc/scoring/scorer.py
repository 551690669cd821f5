"""What a scoring worker does: load the store's models once, then score and stage posts."""

from collections.abc import Sequence

from tdsc.bundle.folder import load_bundle
from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.files import fingerprint
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import Recogniser, load_recogniser
from tdsc.mentions.watching import Watcher
from tdsc.records import Post
from tdsc.scoring.model import score_mentions
from tdsc.store.layout import WATCHLIST, Store, model_copy
from tdsc.store.staging import Staged, stage
from tdsc.store.tables import PROBABILITIES


class Scorer:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.ensemble = load_bundle(str(model_copy(store.folder, "bundle"))).ensemble
        self.recogniser = _recogniser_of(store)
        self.watcher = _watcher_of(store)

    def score(self, posts: Sequence[Post], files: Sequence[str]) -> Staged:
        texts = [post.text for post in posts]
        found = find_mentions(texts, self.recogniser, self.watcher)
        scored = score_mentions(self.ensemble, texts, found)
        columns = (
            [
                {
                    **place._asdict(),
                    "mention": mention.text,
                    "label": mention.label,
                    **{name: getattr(mention, name) for name in PROBABILITIES},
                }
                for place, mention in zip(places, mentions, strict=True)
            ]
            for places, mentions in zip(found, scored, strict=True)
        )
        return stage(self.store, zip(posts, columns, files, strict=True))


def _recogniser_of(store: Store) -> Recogniser:
    if store.settings.recogniser != "default":
        return load_recogniser(store.settings.recogniser)
    with model_copy(store.folder, "recogniser").on_disk() as folder:
        return load_recogniser(f"spacy:{folder}")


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
