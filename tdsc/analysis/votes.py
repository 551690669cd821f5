"""Loads the votes that a question is about into a temporary DuckDB database.

A post votes once for each target that it names: -1, 0 or 1.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import pyarrow as pa

from tdsc.analysis.column_values import Group, as_numbers
from tdsc.analysis.day_batches import attach_in_batches
from tdsc.analysis.post_columns import find_column
from tdsc.analysis.post_filter import EVERY_POST, PostFilter
from tdsc.analysis.target_names import (
    recent_targets,
    stored_name,
    unknown_target_error,
    watched_names,
)
from tdsc.analysis.time_range import TimeRange
from tdsc.database import Database, open_database
from tdsc.errors import InputError
from tdsc.store.audits import Audits
from tdsc.store.daily_sentiment import votes_query
from tdsc.store.reader import Store

_EXTRA_VOTE_COLUMNS = ["post_id", "created_at", "is_untimed", "expected_net"]
_POST_DETAILS = {
    "record_hash": "record_hash",
    "exact_text_key": "hash(text_hash)",
    "platform": "platform",
    "version_id": "if(len(edit_ids) > 0, version_id, null)",
}
"""The columns of a vote by which its post is found or linked to, with the SQL that reads each."""


class NoTimes(InputError):
    """A question needs times of day, and the posts have only dates."""


@dataclass
class Votes:
    """The votes that one question to a store is about, held in a temporary DuckDB database.

    A vote is one post's label for one target. The tables `day_mentions` and `day_votes` cover whole
    days, and the view `votes` has only the votes within `times`. All three have only the posts that
    `where` admits, and `day_totals` counts those for each day, with or without a target.

    A vote's `part` is its post's value in the column `by`, as a text, and its `written_weight`
    that in the column `weight`. `targets` is empty if all targets were loaded.
    `notes` collects what the user should be told with the answer.
    """

    store: Store
    database: Database
    times: TimeRange
    targets: list[str]
    by: str | None
    where: PostFilter = EVERY_POST
    weight: str | None = None
    group_type: type[Group] = str
    notes: list[str] = field(default_factory=list)

    def group_of(self, part: str | None) -> Group | None:
        """Return a vote's `part` as a number if the column `by` has numbers, and else as it is."""
        return None if part is None else self.group_type(part)

    def set_range(self, times: TimeRange, cut_days: Collection[str] = ()) -> None:
        """Limit later queries of the view `votes` to this range of time, within the loaded days.

        The time of day matters on a day that the range starts or ends in the middle of, and on
        `cut_days`, which the question divides further, as into hours. There a post with only a date
        is left out, since it would pass for one written at midnight.
        """
        self.times = times
        cut_days = [*times.days_cut_by(), *cut_days]
        self.database.create("asked", pa.table({"since": [times.start], "until": [times.end]}))
        self.database.create_list("cut_days", cut_days)
        self.database.run("""
            create or replace view votes as select day_votes.* from day_votes, asked
            where created_at >= since and created_at < until
                and not (is_untimed and day in (from cut_days))
        """)
        if cut_days:
            self._note_posts_without_a_time()

    def _note_posts_without_a_time(self) -> None:
        """Tell the user how many posts are left out for having a date but no time of day.

        This concerns only the days that the question divides. If no post on those days has a time,
        raise `NoTimes`.
        """
        [(untimed, timed)] = self.database.rows("""
            select count(distinct (day, post_id)) filter (is_untimed),
                count(*) filter (not is_untimed)
            from day_votes where day in (from cut_days)
        """)
        if untimed and not timed:
            raise NoTimes(
                "These posts have a date and no time of day. Ask by whole days, or score an "
                "export that has times."
            )
        if untimed:
            self.notes.append(
                f"Posts left out, as they have a date and no time of day: {untimed:,}"
            )

    def note_unwatched(self) -> None:
        """Warn of each target that was asked for, is on no watchlist, and may be a topic.

        The recogniser finds names, so it misses most posts on a topic.
        """
        unwatched = set(self.targets) - watched_names(self.store)
        if not unwatched:
            return
        kinds = "select target, mode(target_type) from day_mentions group by all order by all"
        self.notes += [
            f"{target} is on no watchlist, so a post counts only if tdsc recognised it there as a "
            "name. If it is a topic, most of its posts are missed and the rest are no fair "
            "sample: add it to a watchlist."
            for target, kind in self.database.rows(kinds)
            if target in unwatched and kind not in ("person", "handle")
        ]

    def texts(self, posts: Collection[tuple[str, str]]) -> dict[tuple[str, str], str]:
        """Return the text of each of these posts, given as (day, id), if the store keeps texts."""
        if not (posts and self.store.settings.keep_text):
            return {}
        days = [day for day, _ in posts]
        post_ids = [post_id for _, post_id in posts]
        self.database.create("wanted", pa.table({"day": days, "post_id": post_ids}))
        query = "select day, post_id, text from stored_posts semi join wanted using (day, post_id)"
        return {
            (day, post_id): text
            for _ in attach_in_batches(self.database, self.store, set(days), "posts")
            for day, post_id, text in self.database.rows(query)
        }


@contextmanager
def load_votes(
    store: Store,
    times: TimeRange,
    names: Sequence[str] | None = None,
    by: str | None = None,
    cut_days: Collection[str] = (),
    where: PostFilter = EVERY_POST,
    weight: str | None = None,
    only_figures: bool = False,
) -> Iterator[Votes]:
    """Load each post's label for each target, its "vote", into a temporary DuckDB database.

    The votes are those within `times`, for the targets that `names` stand for, or with None for
    all. `by` names a column to group by. `cut_days` are days that the question divides, as into
    hours, so that their posts need a time of day. Only the posts that `where` admits are loaded.
    `weight` names a column to weigh posts by, in `question_sentiment`. A question that shows
    `only_figures`, and no single post, is quicker, as its votes lack `_POST_DETAILS`.
    """
    group_column = None if by is None else find_column(store, by)
    weight_column = None if weight is None else find_column(store, weight)
    days = _days_to_load(store, times)
    spellings = {name: stored_name(name, store.watchlist) for name in names or ()}
    candidates = None if names is None else [*spellings, *spellings.values()]
    columns = {
        "part": group_column.sql if group_column else "null::varchar",
        "written_weight": weight_column.sql if weight_column else "null::varchar",
        **_post_details(store, only_figures),
    }
    with open_database() as database:
        with database.in_any_order():
            _load_days(database, store, days, candidates, where, columns)
        targets = _keep_asked_targets(database, store, spellings, days) if spellings else []
        votes = Votes(
            store,
            database,
            times,
            targets,
            by=group_column.name if group_column else None,
            where=where,
            weight=weight_column.name if weight_column else None,
            group_type=_settle_group_type(database),
        )
        votes.set_range(times, cut_days)
        yield votes


def _days_to_load(store: Store, times: TimeRange) -> list[str]:
    """Return the store's days that the range touches. Refuse the question if there are none."""
    stored = store.days()
    if not stored:
        raise InputError(f"{store.folder}: no posts. Add some with `tdsc score`.")
    days = times.days_touched(stored)
    if not days:
        raise InputError(
            f"{store.folder}: no posts in that range. It has {stored[0]} to {stored[-1]}."
        )
    return days


def _post_details(store: Store, only_figures: bool) -> dict[str, str]:
    """Return those of `_POST_DETAILS` that a question needs."""
    if not only_figures:
        return _POST_DETAILS
    # An audit's labels belong to their posts by this hash.
    return {"record_hash": "record_hash"} if Audits.read(store).draws else {}


def _load_days(
    database: Database,
    store: Store,
    days: list[str],
    targets: list[str] | None,
    where: PostFilter,
    columns: dict[str, str],
) -> None:
    """Copy these days' mentions, and each post's label for each target, into the database.

    They become the tables `day_mentions` and `day_votes`. With None for `targets`, all are loaded.
    The votes that `where` does not admit go to `other_votes`, as an audit must know how many posts
    it drew from. `parts` gets the values of the column `part` among all posts.

    `columns` has further columns for the votes, each with the SQL that reads it from a record.
    """
    database.create_list("targets", targets or [])
    target_filter = "" if targets is None else "where target in (from targets)"
    of_admitted_posts = "semi join posts using (day, post_id)" if where else ""
    tables = {
        "day_votes": votes_query(*_EXTRA_VOTE_COLUMNS, *columns),
        "day_mentions": f"from mentions {of_admitted_posts}",
        "day_totals": "select day, count(*) as posts from posts group by day",
        "other_votes": """
            select distinct day, post_id, target, created_at
            from all_posts join mentions using (day, post_id) where not is_admitted
        """,
        "parts": "select distinct part from all_posts where part is not null",
    }
    for is_first in attach_in_batches(database, store, days, "records", "mentions"):
        database.run(f"""
            create or replace table mentions as select * exclude (mention, "end")
            from stored_mentions {target_filter};

            create or replace table all_posts as
            select day, stored_id as post_id, created_at, author_key, copy_hash, is_retweet,
                time_precision is not distinct from 'day' as is_untimed,
                {", ".join(f"{sql} as {name}" for name, sql in columns.items())},
                {where.sql(database)} as is_admitted
            from stored_records where stored_id is not null;

            create or replace view posts as from all_posts where is_admitted
        """)
        for name, query in tables.items():
            database.run(
                f"create table {name} as {query}" if is_first else f"insert into {name} {query}"
            )
    database.run("drop view posts; drop table all_posts; drop table mentions")


def _settle_group_type(database: Database) -> type[Group]:
    """Return the type of the values by which posts are split, and spell equal numbers alike.

    All posts of the loaded days decide, so that the type depends on neither target nor filter.
    """
    numbers = as_numbers(part for (part,) in database.rows("select distinct part from parts"))
    if numbers is None:
        return str
    spellings = [None if number is None else str(number) for number in numbers.values()]
    database.create("spellings", pa.table({"written": list(numbers), "spelling": spellings}))
    database.run("update day_votes set part = spelling from spellings where part = written")
    return float if any(isinstance(number, float) for number in numbers.values()) else int


def _keep_asked_targets(
    database: Database, store: Store, spellings: dict[str, str], days: list[str]
) -> list[str]:
    """Return the targets that the user asked for, and drop the loaded posts of all others.

    `spellings` maps each name as it was typed to its usual stored spelling. The typed one wins if
    the store has a target of that name. A name that the store has in neither form is refused.
    """
    named = database.rows("select target from day_votes union select target from other_votes")
    known = {target for (target,) in named}
    known |= watched_names(store)
    chosen = (typed if typed in known else stored for typed, stored in spellings.items())
    targets = list(dict.fromkeys(chosen))
    for target in targets:
        if target not in known:
            raise unknown_target_error(target, store, recent_targets(store, days))
    database.create_list("targets", targets)
    database.run("delete from day_votes where target not in (from targets)")
    return targets
