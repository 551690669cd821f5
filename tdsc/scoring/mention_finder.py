"""Finds the mentions in texts with a store's own recogniser and watchlist."""

from collections.abc import Sequence

from tdsc.errors import InputError
from tdsc.mentions.finder import FoundMention, find_mentions
from tdsc.mentions.recognisers import (
    SHIPPED_RECOGNISERS,
    Recogniser,
    installed_recogniser,
    shipped_recogniser,
)
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.records import MAX_MENTIONS
from tdsc.store.paths import stored_model_folder
from tdsc.store.reader import Store


class Finder:
    """A store's named-entity recogniser and watchlist, loaded to find mentions in texts."""

    def __init__(self, store: Store) -> None:
        self.recogniser = _load_store_recogniser(store)
        has_watchlist = bool(store.settings.watchlist_fingerprint)
        self.matcher = WatchlistMatcher(store.watchlist) if has_watchlist else None
        self.only_watchlist = store.settings.only_watchlist

    def find(self, texts: Sequence[str]) -> list[list[FoundMention] | None]:
        """Return the mentions of each text, or None for a text with too many to score."""
        if self.only_watchlist and self.matcher:
            found = self._find_in_texts_with_listed_targets(texts, self.matcher)
        else:
            found = find_mentions(texts, self.recogniser, self.matcher)
        return within_mention_limit(found)

    def _find_in_texts_with_listed_targets(
        self, texts: Sequence[str], matcher: WatchlistMatcher
    ) -> list[list[FoundMention]]:
        """Return the mentions of each text that names a watchlist target, and none for other texts.

        Such a text keeps its mentions of unlisted names too, so that the model can hide them.
        """
        likely = list(filter(matcher.may_match, texts))
        found = find_mentions(likely, self.recogniser, matcher)
        mentions_by_text = {
            text: mentions
            for text, mentions in zip(likely, found, strict=True)
            if any(mention.target in matcher.targets for mention in mentions)
        }
        return [mentions_by_text.get(text, []) for text in texts]


def within_mention_limit(found: Sequence[list[FoundMention]]) -> list[list[FoundMention] | None]:
    """Return each text's mentions, with None in their place if there are too many to score."""
    return [mentions if len(mentions) <= MAX_MENTIONS else None for mentions in found]


def _load_store_recogniser(store: Store) -> Recogniser:
    """Load a store's named-entity recogniser: its copy of tdsc's own, or an installed one.

    An installed recogniser is refused unless it is the version that first filled the store.
    """
    name = store.settings.recogniser
    if name in SHIPPED_RECOGNISERS:
        with stored_model_folder(store.folder, "recogniser").on_disk() as folder:
            return shipped_recogniser(folder)
    installed = installed_recogniser(name)
    if installed.fingerprint() != store.settings.recogniser_fingerprint:
        raise InputError(
            f"{name}: a worker has another version of this recogniser than the one that filled "
            f"{store.folder}. Install the store's version on every node."
        )
    return installed.recognise
