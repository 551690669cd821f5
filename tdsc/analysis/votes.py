"""Loads the votes that a question is about into DuckDB. It takes no lock and writes nothing."""

import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import pyarrow as pa

from tdsc.analysis.targets import spelled_as_stored, unknown_target
from tdsc.analysis.time_range import TimeRange
from tdsc.database import Database, open_database
from tdsc.errors import InputError
from tdsc.readers.formats.rows import find_columns
from tdsc.storage import StoragePath
from tdsc.store.daily_sentiment import votes_query
from tdsc.store.days import attach_days, group_days
from tdsc.store.layout import Changed, Store
from tdsc.store.migration.view import in_todays_format
from tdsc.store.tables import TABLES, kept_column

POSTS_COPIED_AT_ONCE = 2_000_000
DAYS_OF_SUGGESTIONS = 30

_OWN_GROUPS = ["platform", "language", "is_retweet"]
_ALSO_OF_A_VOTE = ["post_id", "created_at", "record_hash", "platform", "version_id", "is_untimed"]
_ALSO_OF_A_VOTE += ["part", "expected_net", "exact_text_key"]

Answer = TypeVar("Answer")


class NoTimes(InputError):
    """A question needs times of day, and the posts have only dates."""


@dataclass
class Votes:
    """The database has `day_mentions` and `day_votes` of whole days, and the `votes` in range.

    A vote's `part` is its post's value in the column `by`. `notes` are for whoever asked.
    """

    store: Store
    database: Database
    times: TimeRange
    targets: list[str]
    by: str | None
    notes: list[str] = field(default_factory=list)

    def narrow(self, times: TimeRange, cut_days: Collection[str] = ()) -> None:
        """Put this range in `votes`. On the days that it cuts, and `cut_days`, the time matters.

        A post with only a date would pass for midnight's there, and is left out.
        """
        self.times, cut_days = times, [*times.days_cut_by(), *cut_days]
        self.database.create("asked", pa.table({"since": [times.start], "until": [times.end]}))
        self.database.create_list("cut_days", cut_days)
        self.database.run("""
            create or replace view votes as select day_votes.* from day_votes, asked
            where created_at >= since and created_at < until
                and not (is_untimed and day in (from cut_days))
        """)
        if not cut_days:
            return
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
        """Of the targets that were asked for, name those that may be a topic and not a name."""
        watched = {target.name for target in self.store.watchlist.targets}
        if unwatched := set(self.targets) - watched:
            kinds = "select target, mode(target_type) from day_mentions group by all order by all"
            self.notes += [
                f"{target} is on no watchlist, so only posts in which it was taken for a name "
                "count. For a topic, those are few and no fair sample."
                for target, kind in self.database.rows(kinds)
                if target in unwatched and kind not in ("person", "handle")
            ]

    def texts(self, posts: Collection[tuple[str, str]]) -> dict[tuple[str, str], str]:
        """By day and id. Empty unless the store keeps them."""
        if not (posts and self.store.settings.keep_text):
            return {}
        days, ids = map(list, zip(*posts, strict=True))
        self.database.create("wanted", pa.table({"day": days, "post_id": ids}))
        query = "select day, post_id, text from stored_posts semi join wanted using (day, post_id)"
        return {
            (day, post_id): text
            for _ in a_few_days_at_a_time(self.database, self.store, set(days), "posts")
            for day, post_id, text in self.database.rows(query)
        }


def ask(folder: StoragePath, question: Callable[[Store], Answer]) -> Answer:
    """Asks again if a run commits meanwhile."""

    def answer() -> Answer:
        store = Store.open(folder)
        store.require_whole(within=TABLES)
        return question(in_todays_format(store))

    try:
        return answer()
    except Changed:
        return answer()


@contextmanager
def load_votes(
    store: Store,
    times: TimeRange,
    names: Sequence[str] | None = None,
    by: str | None = None,
    cut_days: Collection[str] = (),
) -> Iterator[Votes]:
    """Those for the targets that `names` stand for, or with None for every target."""
    by, part = column_of(store, by) if by is not None else (None, "null")
    if not (days := times.among(stored := store.days())):
        within = f"It has {stored[0]} to {stored[-1]}." if stored else "Add some with `tdsc score`."
        raise InputError(f"{store.folder}: no posts{' in that range' * bool(stored)}. {within}")
    spelled = {name: spelled_as_stored([name], store.watchlist)[0] for name in names or ()}
    with open_database() as database:
        database.create_list("targets", [*spelled, *spelled.values()])
        for is_first in a_few_days_at_a_time(database, store, days, "records", "mentions"):
            fill = "create table {} as" if is_first else "insert into {}"
            database.run(f"""
                create or replace table mentions as select * exclude (mention, "end")
                from stored_mentions {"where target in (from targets)" * (names is not None)};

                create or replace table posts as
                select day, stored_id as post_id, created_at, author_key, copy_hash, is_retweet,
                    hash(text_hash) as exact_text_key,
                    record_hash, platform, time_precision is not distinct from 'day' as is_untimed,
                    if(len(edit_ids) > 0, version_id, null) as version_id,
                    ({part})::varchar as part
                from stored_records where stored_id is not null;

                {fill.format("day_votes")} {votes_query(*_ALSO_OF_A_VOTE)};
                {"alter table mentions rename to" if is_first else "insert into"} day_mentions
                {"from mentions" * (not is_first)}
            """)
        votes = Votes(store, database, times, _targets(database, store, spelled, days), by)
        votes.narrow(times, cut_days)
        yield votes


def a_few_days_at_a_time(
    database: Database, store: Store, days: Collection[str], *tables: str
) -> Iterator[bool]:
    """Defines `stored_TABLE` over each few, and yields whether they are the first."""
    sizes = {day: store.manifest.days[day].posts for day in days}
    for number, group in enumerate(group_days(sizes, POSTS_COPIED_AT_ONCE, most_days=len(days))):
        copies = [attach_days(database, store, x, group, name=f"stored_{x}") for x in tables]
        yield not number
        for folder in copies:
            shutil.rmtree(folder)


def column_of(store: Store, name: str) -> tuple[str, str]:
    """Its name in `posts`, and the expression for its value in a record."""
    kept = {
        kept_column(column): f"nullif(trim(kept ->> {index}), '')"
        for index, column in enumerate(store.settings.keep_columns)
    }
    columns = kept | {column: column for column in _OWN_GROUPS}
    if found := find_columns(columns, [name]):
        return found[0], columns[found[0]]
    raise InputError(
        f"{name}: the store has no such column. Split by one of {', '.join(columns)}, or keep it "
        f"with `tdsc rescore {store.folder} --output NEW_STORE --keep-column {name}`."
    )


def _targets(
    database: Database, store: Store, spelled: dict[str, str], days: list[str]
) -> list[str]:
    """A name counts as it is typed if the store has it so, and else as it is `spelled`."""
    if not spelled:
        return []
    known = {target for (target,) in database.rows("select distinct target from day_votes")}
    known |= {target.name for target in store.watchlist.targets}
    targets = list(dict.fromkeys(x if x in known else stored for x, stored in spelled.items()))
    if unknown := [target for target in targets if target not in known]:
        latest = (
            store.read_day("target_sentiment", x, ["target"])
            for x in days[::-1][:DAYS_OF_SUGGESTIONS]
        )
        names = dict.fromkeys(name for table in latest for name in table["target"].to_pylist())
        raise unknown_target(unknown[0], store, list(names))
    database.create_list("targets", targets)
    database.run("delete from day_votes where target not in (from targets)")
    return targets
