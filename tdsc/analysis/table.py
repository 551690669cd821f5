"""Answers `tdsc table`: net sentiment for each period, target and group."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.audited_figures import audited_figures
from tdsc.analysis.column_values import group_order
from tdsc.analysis.post_filter import EVERY_POST, PostFilter
from tdsc.analysis.target_names import watched_names
from tdsc.analysis.time_range import PERIODS, TimeRange, When, name_of_hour, name_of_period
from tdsc.analysis.votes import Votes, load_votes
from tdsc.analysis.weighted_sentiment import WEIGHT_COLUMNS
from tdsc.analysis.weights import question_sentiment
from tdsc.errors import InputError
from tdsc.records import LABELS
from tdsc.store.daily_sentiment import Sentiment, sentiment_table
from tdsc.store.reader import Store

SECONDS_IN_A_STEP = 900
"""Votes are put into hours by steps of a quarter of an hour.

In every zone, hours start and the clocks change on such a step in UTC, so none is in two hours.
"""


_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}


class TableQuestion(NamedTuple):
    """What `tdsc table` is asked.

    `per` is the length of a period, such as "day". `by` names a column whose values each get rows
    of their own. With no `names`, every target has rows. `weight` names a column to weigh by.
    """

    per: str = "day"
    by: str | None = None
    names: Sequence[str] = ()
    start: When = None
    end: When = None
    where: PostFilter = EVERY_POST
    weight: str | None = None


class Table(NamedTuple):
    """The answer to `tdsc table`. `by` names the column of `rows` that has the groups, if any.

    `posts` counts the different posts behind the rows, and `days` are their first and last day.
    """

    question: TableQuestion
    rows: pa.Table
    by: str | None
    posts: int
    days: list[str]
    notes: list[str]


def table_of(
    store: Store,
    question: TableQuestion,
    most_targets: int | None = None,
    most_groups: int | None = None,
) -> Table:
    """Return net sentiment and its related figures by period and target, as `tdsc table` shows.

    `most_targets` and `most_groups` keep only so many of those with the most posts.
    """
    per = question.per
    if per not in PERIODS:
        raise InputError(f"{per}: no such period. Give one of {', '.join(PERIODS)}.")
    times = TimeRange.between(question.start, question.end, store.settings.timezone)
    cut_days = store.days() if per == "hour" else []
    names = question.names or None
    with load_votes(
        store,
        times,
        names,
        question.by,
        cut_days,
        question.where,
        question.weight,
        only_figures=True,
    ) as votes:
        if most_targets:
            _keep_most_talked_about(votes, most_targets)
        if most_groups and votes.by:
            _keep_largest_groups(votes, most_groups)
        votes.note_unwatched()
        periods, sentiment = sentiment_per(votes, per, is_split=bool(votes.by))
        figures = _figure_columns(votes, sentiment)
        [(posts, *days)] = votes.database.rows(
            "select count(distinct (day, post_id)), min(day), max(day) from votes"
        )
    cut_periods = times.periods_cut(per).intersection(periods["name"].unique().to_pylist())
    if cut_periods:
        votes.notes.append(
            f"The figures for {' and '.join(sorted(cut_periods))} cover only the part "
            "that lies in the range you asked for."
        )
    if question.where:
        figures["where"] = pa.repeat(str(question.where), len(periods))
    if votes.weight:
        figures["weight"] = pa.repeat(votes.weight, len(periods))
    keys = {"period": periods["name"], "target": figures["target"]}
    group_column = votes.by
    if group_column:
        if group_column.casefold() in {"period", *figures}:
            group_column = f"kept_{group_column}"
        keys[group_column] = periods["part"].cast(_ARROW_TYPES[votes.group_type])
    rows = _sort_rows(pa.table(keys | figures), periods, is_split=bool(group_column))
    return Table(
        question._replace(weight=votes.weight), rows, group_column, posts, days, votes.notes
    )


def _figure_columns(votes: Votes, sentiment: Sentiment) -> dict[str, pa.Array]:
    """Return the table's columns by name: `target_sentiment`'s, each label's share, the audit's.

    `sentiment` must be the latest result of `sentiment_per`.
    """
    mentions = "from day_mentions join numbered using (day, post_id, target)"
    correction = None if votes.weight else votes.store.correction
    rows = sentiment_table(votes.database, sentiment, mentions, correction)
    columns = dict(zip(rows.column_names, rows.columns, strict=True))
    for label in LABELS:
        columns[f"share_{label}"] = pc.divide(rows[label].cast(pa.float64()), rows["posts"])
    if votes.weight:
        shares = [f"share_{label}" for label in LABELS]
        columns |= {name: sentiment.totals[name] for name in [*shares, *WEIGHT_COLUMNS]}
    return columns | audited_figures(votes, sentiment).columns()


def _sort_rows(rows: pa.Table, periods: pa.Table, is_split: bool) -> pa.Table:
    """Sort by period, and then by most posts, or if there are groups by target and group."""
    parts = sorted(periods["part"].unique().to_pylist(), key=group_order)
    keys = pa.table(
        {
            "time": periods["time"],
            "posts": pa.repeat(0, len(rows)) if is_split else pc.negate(rows["posts"]),
            "target": rows["target"],
            "part": pc.index_in(periods["part"], pa.array(parts, pa.string())),
        }
    )
    return rows.take(pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]))


def _keep_most_talked_about(votes: Votes, count: int) -> None:
    """Drop the loaded posts of all but `count` targets, and tell the user in a note.

    The watchlist's targets are kept first, and then those that most posts name.
    """
    database = votes.database
    database.create_list("watched", watched_names(votes.store))
    [(all_targets,)] = database.rows("select count(distinct target) from votes")
    database.run(f"""
        delete from day_votes where target not in (
            select target from votes group by target
            order by target in (from watched) desc, count(*) desc, target limit {count:d}
        )
    """)
    if all_targets > count:
        votes.notes.append(
            f"Showing {count} of {all_targets:,} targets. Choose others with --target, "
            "or get all with --json or --output FILE.csv."
        )


def _keep_largest_groups(votes: Votes, count: int) -> None:
    """Drop the loaded posts of all but the `count` largest groups, and tell the user in a note."""
    database = votes.database
    groups = database.rows(
        "select coalesce(part, '') as name from votes group by name order by count(*) desc, name"
    )
    if len(groups) > count:
        database.create_list("largest", (group for (group,) in groups[:count]))
        database.run("delete from day_votes where coalesce(part, '') not in (from largest)")
        votes.notes.append(
            f"Showing the {count} largest of {len(groups):,} groups. Choose others with "
            f"--where {votes.by}=VALUE."
        )


def sentiment_per(votes: Votes, per: str, is_split: bool) -> tuple[pa.Table, Sentiment]:
    """Work out net sentiment for each target and each period of length `per`, such as "day".

    With `is_split`, each group of posts in the column `votes.by` has rows of its own. Return two
    results with matching rows. The table has the period's `name`, its rank in `time` and the group
    as `part`. Afterwards the view `numbered` has each vote (a post's label for a target) with its
    `period`.
    """
    database = votes.database
    step = f"floor(epoch(created_at) / {SECONDS_IN_A_STEP})::bigint" if per == "hour" else "0"
    steps = database.table(f"select distinct day, {step}::bigint as step from votes order by all")
    names = pa.array(_period_names(votes, steps, per), pa.string())
    ranks_in_time = names.dictionary_encode().indices
    database.create(
        "steps", steps.append_column("name", names).append_column("time", ranks_in_time)
    )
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
    sentiment = question_sentiment(votes, "from numbered")
    periods = database.table("from periods order by period")
    return periods.take(sentiment.totals["period"]), sentiment


def _period_names(votes: Votes, steps: pa.Table, per: str) -> list[str]:
    """Return the name of the period of length `per` that each row of `steps` lies in.

    A row has a `day` and a `step`, which for hourly periods counts quarter hours since 1970.
    """
    if per == "hour":
        return [
            name_of_hour(datetime.fromtimestamp(SECONDS_IN_A_STEP * step, UTC), votes.times.zone)
            for step in steps["step"].to_pylist()
        ]
    if per == "all":
        days = votes.times.days_touched(votes.store.days())
        return [f"{days[0]}/{days[-1]}"] * len(steps)
    return [name_of_period(day, per) for day in steps["day"].to_pylist()]
