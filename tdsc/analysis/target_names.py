"""Turns the names that a user types into the store's targets, and suggests others for a typo."""

from collections.abc import Sequence
from difflib import get_close_matches

from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.mentions.target_names import listed_names_by_spelling, target_name
from tdsc.store.reader import Store

NAMES_SEARCHED_FOR_SUGGESTIONS = 5_000
DAYS_SEARCHED_FOR_SUGGESTIONS = 30


def stored_name(typed: str, watchlist: Watchlist) -> str:
    """Return a target's name as a store spells it, given in any case or by a watchlist's alias."""
    spelling = target_name(typed)
    # `target_name` drops a possessive ending, but whoever asks for Macy's does not mean Macy.
    ending = "'s" if typed.lower().endswith(("'s", "’s")) else ""
    return listed_names_by_spelling(watchlist).get(spelling, spelling + ending)


def watched_names(store: Store) -> set[str]:
    """Return the names of the targets on the store's watchlist."""
    return {target.name for target in store.watchlist.targets}


def recent_targets(store: Store, days: Sequence[str]) -> list[str]:
    """Return the targets named on the latest of these days, as suggestions for a mistyped name.

    The last day's come first, and within a day those with the most posts.
    """
    tables = list(store.read_sentiment(days[-DAYS_SEARCHED_FOR_SUGGESTIONS:], ["target"]))[::-1]
    return list(dict.fromkeys(name for table in tables for name in table["target"].to_pylist()))


def unknown_target_error(name: str, store: Store, known: list[str]) -> InputError:
    """Return the error for a target that the store lacks, with similar names as suggestions.

    `known` lists the store's targets, the most talked about first.
    """
    listed = listed_names_by_spelling(store.watchlist)
    similar_watched = (listed[key] for key in get_close_matches(name, listed, cutoff=0.75))
    suggestions = (
        list(dict.fromkeys(similar_watched))
        or get_close_matches(name, known[:NAMES_SEARCHED_FOR_SUGGESTIONS])
        or known[:3]
    )
    remedy = f" Give --target one such as: {', '.join(suggestions)}." if suggestions else ""
    if store.settings.only_watchlist:
        return InputError(
            f"{name}: not on the watchlist, and this store was filled with --only-watchlist."
            f"{remedy} To add a target, run `tdsc rescore` with --targets."
        )
    return InputError(f"{name}: no post of these days names this target.{remedy}")
