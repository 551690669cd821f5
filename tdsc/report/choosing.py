"""Chooses the targets that a report shows."""

from collections.abc import Sequence
from difflib import get_close_matches

import pyarrow as pa

from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.mentions.names import target_name

LEAST_SHOWN, MOST_SHOWN = 15, 50


def spelled_as_stored(names: Sequence[str], watchlist: Watchlist) -> list[str]:
    """A name in any case, or any alias of the watchlist's."""
    if len(names) > MOST_SHOWN:
        raise InputError(f"A report shows at most {MOST_SHOWN} targets. Give fewer with --target.")
    listed = _by_spelling(watchlist)
    return list(dict.fromkeys(listed.get(key, key) for key in map(target_name, names)))


def shown_targets(daily: pa.Table, asked: list[str], watchlist: Watchlist) -> list[str]:
    """Those asked for, or else the watchlist's, and the most talked about if that makes few."""
    totals = daily.group_by("target").aggregate([("posts", "sum")])
    totals = totals.sort_by([("posts_sum", "descending"), ("target", "ascending")])
    known = totals["target"].to_pylist()
    watched = {target.name for target in watchlist.targets}
    for name in asked:
        if name not in known and name not in watched:
            alike = _alike(name, _by_spelling(watchlist), known)
            raise InputError(
                f"{name}: no post of these days names this target. "
                f"Give --target one such as: {', '.join(alike)}."
            )
    if asked:
        return [name for name in asked if name in known]
    listed = [name for name in known if name in watched][:MOST_SHOWN]
    others = [name for name in known[: LEAST_SHOWN + len(watched)] if name not in watched]
    return listed + others[: max(LEAST_SHOWN - len(listed), 0)]


def _by_spelling(watchlist: Watchlist) -> dict[str, str]:
    return {
        target_name(spelling): target.name
        for target in watchlist.targets
        for spelling in (*target.aliases, target.name)
    }


def _alike(name: str, listed: dict[str, str], known: list[str]) -> list[str]:
    watched = dict.fromkeys(listed[key] for key in get_close_matches(name, listed, cutoff=0.75))
    return list(watched) or get_close_matches(name, known[:5_000]) or known[:3]
