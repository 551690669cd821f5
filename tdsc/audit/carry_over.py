"""Copies a store's audits to its rescored copy, since labels hold for any model."""

import logging
from collections import Counter, defaultdict
from datetime import date
from functools import partial
from itertools import chain
from zoneinfo import ZoneInfo

import pyarrow as pa

from tdsc.analysis.post_columns import columns_of
from tdsc.analysis.post_filter import PostFilter
from tdsc.analysis.target_names import stored_name
from tdsc.analysis.time_range import TimeRange, parse_moment
from tdsc.analysis.votes import load_votes
from tdsc.database import read_sql
from tdsc.readers.formats.column_lookup import find_columns
from tdsc.storage import StoragePath
from tdsc.store.audits import Audits, Draw
from tdsc.store.day_tasks import MapTasks, group_stored_days
from tdsc.store.days_in_duckdb import attach_days
from tdsc.store.reader import Store
from tdsc.store.tables import AUDIT_LABELS
from tdsc.store.writer import open_for_writing


def carry_audits_over(old: Store, folder: StoragePath, map_tasks: MapTasks) -> list[str]:
    """Copy a store's audit samples and their labels to its rescored copy in `folder`.

    A sample that the new store already has is skipped. A target takes the name that the new
    watchlist gives it. Labels of posts that the new store lacks stay behind. Return the labelled
    targets that the new store does not have. Only the tasks of `map_tasks` read the stores' days.
    """
    old_audits = Audits.read(old)
    new = Store.open(folder)
    has_draws_to_carry = old_audits.draws.keys() - Audits.read(new).draws.keys()
    if not (has_draws_to_carry and new.days()):
        return []
    with open_for_writing(folder) as (new, commit):
        new_audits = Audits.read(new)
        names = _new_names(old_audits.drawn["target"].unique().to_pylist(), new)
        draws = {
            key: _rename_targets(draw, names)
            for key, draw in _draws_that_hold_in(new, old_audits).items()
            if key not in new_audits.draws
        }
        if new.settings.timezone != old.settings.timezone:
            draws = {key: _recount_days(draw, old, new, map_tasks) for key, draw in draws.items()}
        rows = [
            row | {"target": names[row["target"]]}
            for row in old_audits.drawn.to_pylist()
            if row["draw"] in draws
        ]
        drawn = pa.Table.from_pylist(rows, AUDIT_LABELS)
        carried, named = _find_in_new_store(drawn, old, new, map_tasks)
        Audits(draws | new_audits.draws, pa.concat_tables([new_audits.drawn, carried])).save(commit)
    return sorted({row["target"] for row in rows if row["label"] is not None} - named)


def _draws_that_hold_in(new: Store, audits: Audits) -> dict[str, Draw]:
    """Return the samples whose labels the new store can use, and warn if there are others.

    A sample that was drawn by a column which the new store lacks is of unknown posts there. If it
    has labels, later samples stay behind too, as they could not draw those posts.
    """
    labelled = set(audits.labelled["draw"].to_pylist())
    draws = {}
    for key, draw in audits.draws.items():
        lacking = [name for name in draw.where if not find_columns(columns_of(new), [name])]
        if not lacking:
            draws[key] = draw
        elif key in labelled:
            logging.getLogger(__name__).warning(
                "An audit was drawn by the column %s, which the new store does not keep. Its "
                "labels and those of later audits stay in the old store. To have them, rescore "
                "into another store and keep that column too.",
                lacking[0],
            )
            break
    return draws


def _find_in_new_store(
    drawn: pa.Table, old: Store, new: Store, map_tasks: MapTasks
) -> tuple[pa.Table, set[str]]:
    """Look up the old store's audited posts in the new store, and return those that it has.

    Each gets the id and time that it has there. Of several candidates, the nearest in time is
    taken. Also return those of the audited targets that any post of the new store names.
    """
    numbered = drawn.append_column("position", pa.arange(0, len(drawn)))
    search = partial(_find_on_days, numbered, old, new)
    found = list(map_tasks(search, group_stored_days(new, new.days())))
    candidates = pa.concat_tables(candidates for candidates, _ in found)
    nearest: dict[str, dict] = {}
    order = [(name, "ascending") for name in ("position", "distance", "post_id")]
    for row in candidates.sort_by(order).to_pylist():
        nearest.setdefault(row["key"], row)
    named = {target for _, targets in found for target in targets}
    return pa.Table.from_pylist(list(nearest.values()), AUDIT_LABELS), named


def _find_on_days(
    drawn: pa.Table, old: Store, new: Store, days: list[str]
) -> tuple[pa.Table, list[str]]:
    """Return some days' candidates for the `drawn` posts, and the drawn targets they name."""
    with load_votes(new, _times_of(days, new)) as votes:
        database = votes.database
        database.create("drawn", drawn)
        is_in_another_zone = new.settings.timezone != old.settings.timezone
        attach_days(database, old, "records", days if is_in_another_zone else [], "old_records")
        named = database.rows("select distinct target from drawn semi join votes using (target)")
        return database.table(read_sql("audit/sql/carried.sql")), [target for (target,) in named]


def _times_of(days: list[str], store: Store) -> TimeRange:
    """Return the time from the start of the first of these days to the end of the last."""
    first, last = date.fromisoformat(days[0]), date.fromisoformat(days[-1])
    return TimeRange.between(first, last, store.settings.timezone)


def _new_names(targets: list[str], new: Store) -> dict[str, str]:
    """Map each of the old store's targets to its name in the new store.

    If two targets have become one, their audit samples together are no random sample of it. So only
    the first gets the new name.
    """
    names = {target: target for target in targets}
    for target in sorted(targets):
        name = stored_name(target, new.watchlist)
        if name not in names.values():
            names[target] = name
    return names


def _rename_targets(draw: Draw, names: dict[str, str]) -> Draw:
    """Return the description of an audit sample, with its targets renamed as `names` maps them."""
    posts = {names.get(target, target): days for target, days in draw.posts.items()}
    candidates = {names.get(target, target): count for target, count in draw.candidates.items()}
    return draw.model_copy(update={"posts": posts, "candidates": candidates})


def _recount_days(draw: Draw, old: Store, new: Store, map_tasks: MapTasks) -> Draw:
    """Recount the posts that an audit sample was drawn from, by the new time zone's days.

    Return the sample's description with those counts. If posts have come since the draw, the counts
    are scaled down to the number that it was made from.
    """
    last_day = max(day for days in draw.posts.values() for day in days)
    end = draw.end
    if last_day < old.days()[-1]:  # later days may have come since
        old_zone = ZoneInfo(old.settings.timezone)
        end = min(end, parse_moment(date.fromisoformat(last_day), old_zone, days_later=1))
    draw = draw.model_copy(update={"end": end})
    days = TimeRange(draw.start, end, ZoneInfo(new.settings.timezone)).days_touched(new.days())
    rows = list(chain(*map_tasks(partial(_count_posts, draw, new), group_stored_days(new, days))))
    totals = Counter[str]()
    for target, _, count in rows:
        totals[target] += count
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for target, day, count in rows:
        share_there_at_the_draw = min(sum(draw.posts[target].values()) / totals[target], 1)
        counts[target][day] = round(count * share_there_at_the_draw)
    return draw.model_copy(update={"posts": {target: counts[target] for target in draw.posts}})


def _count_posts(draw: Draw, new: Store, days: list[str]) -> list[tuple[str, str, int]]:
    """Count, by target and day, these days' posts that an audit sample could be drawn from."""
    where = PostFilter.recorded(new, draw.where)
    with load_votes(new, _times_of(days, new), where=where) as votes:
        votes.database.create("drawn_from", pa.table({"since": [draw.start], "until": [draw.end]}))
        votes.database.create_list("targets", draw.posts)
        return votes.database.rows("""
            select target, day, count(*) from votes, drawn_from
            where target in (from targets) and created_at >= since and created_at < until
            group by target, day order by day
        """)
