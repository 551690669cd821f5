"""Which targets a report shows."""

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
    listed = {
        target_name(spelling): target.name
        for target in watchlist.targets
        for spelling in (*target.aliases, target.name)
    }
    return list(dict.fromkeys(listed.get(key, key) for key in map(target_name, names)))


def shown_targets(daily: pa.Table, asked: list[str], watched: set[str]) -> list[str]:
    """Those asked for, or else the watchlist's, and the most talked about if that makes few."""
    totals = daily.group_by("target").aggregate([("posts", "sum")])
    totals = totals.sort_by([("posts_sum", "descending"), ("target", "ascending")])
    known = totals["target"].to_pylist()
    for name in asked:
        if name not in known:
            alike = get_close_matches(name, known[:5_000]) or known[:3]
            raise InputError(
                f"{name}: no post of these days names this target. "
                f"Give --target one such as: {', '.join(alike)}."
            )
    listed = [name for name in known if name in watched][:MOST_SHOWN]
    others = [name for name in known[: LEAST_SHOWN + len(watched)] if name not in watched]
    return asked or listed + others[: max(LEAST_SHOWN - len(listed), 0)]
