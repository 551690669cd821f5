"""Carries a store's audits over to one that is scored anew, as labels hold for any model."""

from collections import defaultdict
from datetime import date
from zoneinfo import ZoneInfo

import pyarrow as pa

from tdsc.analysis.targets import spelled_as_stored
from tdsc.analysis.time_range import TimeRange, typed_moment
from tdsc.analysis.votes import Votes, load_votes
from tdsc.database import read_sql
from tdsc.storage import StoragePath
from tdsc.store.audits import Audits, Draw
from tdsc.store.days import attach_days
from tdsc.store.layout import Store
from tdsc.store.tables import AUDIT_LABELS
from tdsc.store.writer import open_for_writing


def carry_audits_over(old: Store, folder: StoragePath) -> list[str]:
    """Gives the labelled targets that the new store does not have.

    A target follows its name into the new watchlist. Labels of posts that it lacks stay behind.
    """
    (draws, drawn), new = Audits.read(old), Store.open(folder)
    if not (draws.keys() - Audits.read(new).draws.keys() and new.days()):
        return []
    always = TimeRange.between(None, None, new.settings.timezone)
    with open_for_writing(folder) as (new, commit), load_votes(new, always) as votes:
        own, names = Audits.read(new), _new_names(drawn["target"].unique().to_pylist(), new)
        draws = {key: _renamed(draw, names) for key, draw in draws.items() if key not in own.draws}
        if is_in_another_zone := new.settings.timezone != old.settings.timezone:
            draws = {key: _on_new_days(draw, old, votes) for key, draw in draws.items()}
        rows = [x | {"target": names[x["target"]]} for x in drawn.to_pylist() if x["draw"] in draws]
        drawn = pa.Table.from_pylist(rows, AUDIT_LABELS)
        votes.database.create("drawn", drawn.append_column("position", pa.arange(0, len(rows))))
        days = old.days() if is_in_another_zone else []
        attach_days(votes.database, old, "records", days, name="old_records")
        kept = votes.database.table(read_sql("audit/sql/carried.sql"))
        drawn = pa.concat_tables([own.drawn, kept.cast(AUDIT_LABELS)])
        Audits(draws | own.draws, drawn).save(commit)
        lost = votes.database.rows("""
            select distinct target from drawn anti join votes using (target)
            where label is not null order by target
        """)
    return [target for (target,) in lost]


def _new_names(targets: list[str], new: Store) -> dict[str, str]:
    """Two targets that have become one are no random draw of it, so only the first follows."""
    names = {target: target for target in targets}
    for target in sorted(targets):
        if (name := spelled_as_stored([target], new.watchlist)[0]) not in names.values():
            names[target] = name
    return names


def _renamed(draw: Draw, names: dict[str, str]) -> Draw:
    return draw.model_copy(
        update={
            "posts": {names.get(x, x): days for x, days in draw.posts.items()},
            "candidates": {names.get(x, x): count for x, count in draw.candidates.items()},
        }
    )


def _on_new_days(draw: Draw, old: Store, votes: Votes) -> Draw:
    """Spread the count of posts that it saw over the days of another time zone."""
    last, end = max(day for days in draw.posts.values() for day in days), draw.end
    if last < old.days()[-1]:  # later days may have come since
        end = min(end, typed_moment(date.fromisoformat(last), ZoneInfo(old.settings.timezone), 1))
    votes.database.create("drawn_from", pa.table({"since": [draw.start], "until": [end]}))
    votes.database.create_list("targets", draw.posts)
    posts: dict[str, dict[str, int]] = defaultdict(dict)
    for target, day, count, total in votes.database.rows("""
        select target, day, count(*), sum(count(*)) over (partition by target)
        from votes, drawn_from
        where target in (from targets) and created_at >= since and created_at < until
        group by target, day
    """):
        posts[target][day] = round(count * min(sum(draw.posts[target].values()) / total, 1))
    return draw.model_copy(update={"end": end, "posts": {x: posts[x] for x in draw.posts}})
