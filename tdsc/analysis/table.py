"""Net sentiment for each period, target and group."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.audited_figures import audit_of
from tdsc.analysis.time_range import PERIODS, TimeRange, When, name_of_hour, name_of_period
from tdsc.analysis.votes import Votes, load_votes
from tdsc.errors import InputError
from tdsc.records import LABELS
from tdsc.store.daily_sentiment import Sentiment, sentiment_of, sentiment_table
from tdsc.store.layout import Store

SECONDS_IN_A_STEP = 900
"""Every zone's hours start, and its clocks change, on a quarter of an hour in UTC."""


class Table(NamedTuple):
    """`by` names the column of groups in `rows`."""

    rows: pa.Table
    by: str | None
    notes: list[str]


def table_of(
    store: Store,
    per: str,
    by: str | None,
    names: Sequence[str],
    start: When,
    end: When,
    most_targets: int | None = None,
) -> Table:
    """With no `names`, every target has rows, or the `most_targets` that are most talked about."""
    if per not in PERIODS:
        raise InputError(f"{per}: no such period. Give one of {', '.join(PERIODS)}.")
    times = TimeRange.between(start, end, store.settings.timezone)
    cut_days = store.days() if per == "hour" else []
    with load_votes(store, times, names or None, by, cut_days) as votes:
        if most_targets and not names:
            _keep_most_talked_about(votes, most_targets)
        votes.note_unwatched()
        periods, sentiment = sentiment_per(votes, per, is_split=bool(by))
        mentions = "from day_mentions join numbered using (day, post_id, target)"
        rows = sentiment_table(votes.database, sentiment, mentions, store.correction)
        audit = audit_of(votes, sentiment).columns()
    if cut := sorted(times.periods_cut(per).intersection(periods["name"].unique().to_pylist())):
        votes.notes.append(f"The range has only part of {' and '.join(cut)}.")
    columns = {
        **dict(zip(rows.column_names, rows.columns, strict=True)),
        **{f"share_{x}": pc.divide(rows[x].cast(pa.float64()), rows["posts"]) for x in LABELS},
        **audit,
    }
    by = votes.by and f"{'kept_' * (votes.by.casefold() in {'period', *columns})}{votes.by}"
    keys = {
        "period": periods["name"],
        "target": rows["target"],
        **({by: periods["part"]} if by else {}),
    }
    order = pa.table(
        {
            "time": periods["time"],
            "posts": pa.repeat(0, len(rows)) if by else pc.negate(rows["posts"]),
            "target": rows["target"],
            "part": periods["part"],
        }
    )
    rows = pa.table(keys | columns).take(
        pc.sort_indices(order, [(name, "ascending") for name in order.column_names])
    )
    return Table(rows, by, votes.notes)


def _keep_most_talked_about(votes: Votes, count: int) -> None:
    """The watchlist's come first."""
    database = votes.database
    database.create_list("watched", (target.name for target in votes.store.watchlist.targets))
    [(known,)] = database.rows("select count(distinct target) from votes")
    database.run(f"""
        delete from day_votes where target not in (
            select target from votes group by target
            order by target in (from watched) desc, count(*) desc, target limit {count:d}
        )
    """)
    if known > count:
        votes.notes.append(
            f"Showing {count} of {known:,} targets. Choose others with --target, "
            "or get all with --output or --json."
        )


def sentiment_per(votes: Votes, per: str, is_split: bool) -> tuple[pa.Table, Sentiment]:
    """Each row's `time`, `name` and `part`, and its figures. `numbered` then has their votes."""
    database, zone = votes.database, votes.times.zone
    step = f"floor(epoch(created_at) / {SECONDS_IN_A_STEP})::bigint" if per == "hour" else "0"
    steps = database.table(f"select distinct day, {step}::bigint as step from votes order by all")
    days = steps["day"].to_pylist()
    if per == "hour":
        seconds = (SECONDS_IN_A_STEP * x for x in steps["step"].to_pylist())
        names = [name_of_hour(datetime.fromtimestamp(x, UTC), zone) for x in seconds]
    elif per == "all":
        asked = votes.times.among(votes.store.days())
        names = [f"{asked[0]}/{asked[-1]}"] * len(days)
    else:
        names = [name_of_period(day, per) for day in days]
    coded = pa.array(names, pa.string()).dictionary_encode()
    steps = steps.append_column("name", coded.dictionary_decode())
    database.create("steps", steps.append_column("time", coded.indices))
    database.run(f"""
        create or replace table timed as
        from (select * replace (if({is_split}, part, null) as part), {step} as step from votes)
        join steps using (day, step);

        create or replace table periods as
        select *, row_number() over (order by time, part) - 1 as period
        from (select distinct time, name, part from timed);

        create or replace view numbered as select timed.*, period
        from timed join periods on periods.time = timed.time
            and periods.part is not distinct from timed.part
    """)
    sentiment = sentiment_of(database, "from numbered")
    periods = database.table("from periods order by period")
    return periods.take(sentiment.totals["period"]), sentiment
