"""Chooses the targets that a report shows."""

import pyarrow as pa

from tdsc.analysis.targets import unknown_target
from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError

LEAST_SHOWN, MOST_SHOWN = 15, 50


def shown_targets(daily: pa.Table, asked: list[str], watchlist: Watchlist) -> list[str]:
    """Those asked for, or else the watchlist's, and the most talked about if that makes few."""
    if len(asked) > MOST_SHOWN:
        raise InputError(f"A report shows at most {MOST_SHOWN} targets. Give fewer with --target.")
    totals = daily.group_by("target").aggregate([("posts", "sum")])
    totals = totals.sort_by([("posts_sum", "descending"), ("target", "ascending")])
    known = totals["target"].to_pylist()
    watched = {target.name for target in watchlist.targets}
    for name in asked:
        if name not in known and name not in watched:
            raise unknown_target(name, watchlist, known)
    if asked:
        return [name for name in asked if name in known]
    listed = [name for name in known if name in watched][:MOST_SHOWN]
    others = [name for name in known[: LEAST_SHOWN + len(watched)] if name not in watched]
    return listed + others[: max(LEAST_SHOWN - len(listed), 0)]
