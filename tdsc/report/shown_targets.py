"""Chooses the targets that a report shows, and those that it compares with one another."""

from collections.abc import Collection

import pyarrow as pa

from tdsc.analysis.target_names import unknown_target_error, watched_names
from tdsc.errors import InputError
from tdsc.store.reader import Store

LEAST_TARGETS_SHOWN = 15
MOST_TARGETS_SHOWN = 50
MOST_RIVALS = 20


def shown_targets(daily: pa.Table, asked: list[str], store: Store) -> list[str]:
    """Choose a report's targets: those that the user asked for, or else the watchlist's.

    A target that no post names is left out. If the watchlist gives only a few, the most talked
    about others are added. `daily` has the report's rows of `target_sentiment`.
    """
    if len(asked) > MOST_TARGETS_SHOWN:
        raise InputError(
            f"A report shows at most {MOST_TARGETS_SHOWN} targets. Give fewer with --target."
        )
    totals = daily.group_by("target").aggregate([("posts", "sum")])
    totals = totals.sort_by([("posts_sum", "descending"), ("target", "ascending")])
    known = totals["target"].to_pylist()
    watched = watched_names(store)
    for name in asked:
        if name not in known and name not in watched:
            raise unknown_target_error(name, store, known)
    if asked:
        return [name for name in asked if name in known]
    listed = [name for name in known if name in watched][:MOST_TARGETS_SHOWN]
    others = [name for name in known[: LEAST_TARGETS_SHOWN + len(watched)] if name not in watched]
    return listed + others[: max(LEAST_TARGETS_SHOWN - len(listed), 0)]


def rivals_among(targets: list[str], preferred: Collection[str]) -> list[str]:
    """Choose the targets that a report compares with one another: the first few `preferred` ones.

    Preferred are those that the user asked for, or else the watchlist's. If fewer than two of
    `targets` are, the others follow them.
    """
    rivals = [target for target in targets if target in preferred]
    if len(rivals) < 2:
        rivals += [target for target in targets if target not in preferred]
    return rivals[:MOST_RIVALS]
