"""Loads the votes that a question is about into DuckDB. It takes no lock and writes nothing."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from typing import TypeVar

import pyarrow as pa

from tdsc.analysis.targets import spelled_as_stored, unknown_target
from tdsc.analysis.times import TimeRange
from tdsc.errors import InputError
from tdsc.formats.rows import find_columns
from tdsc.storage import StoragePath
from tdsc.store.aggregate import votes_query
from tdsc.store.database import Database, open_database
from tdsc.store.days import attach_days
from tdsc.store.layout import Changed, Store
from tdsc.store.tables import PROBABILITIES, TABLES, kept_column

_OWN_GROUPS = ["platform", "language", "is_retweet"]

Answer = TypeVar("Answer")


@dataclass
class Votes:
    """The database has `posts`, `mentions` and `day_votes` of whole days, and the `votes` in range.

    A vote's `part` is its post's value in the column `by`. `notes` are for whoever asked.
    """

    store: Store
    database: Database
    times: TimeRange
    targets: list[str]
    by: str | None
    notes: list[str] = field(default_factory=list)

    def leave_out_untimed(self, days: Collection[str]) -> None:
        """On these days the time matters, and a post with only a date would pass for midnight's."""
        self.database.create_list("cut_days", days)
        untimed = "where is_untimed and day in (from cut_days)"
        [(count, all_)] = self.database.rows(
            "select count(*) filter (is_untimed), count(*) from posts where day in (from cut_days)"
        )
        if count and count == all_:
            raise InputError(
                "These posts have a date and no time of day. Ask by whole days, or score an "
                "export that has times."
            )
        if count:
            self.database.run(f"delete from day_votes {untimed}; delete from posts {untimed}")
            self.notes.append(f"Posts left out, as they have a date and no time of day: {count:,}")


def ask(folder: StoragePath, question: Callable[[Store], Answer]) -> Answer:
    """Asks again if a run commits meanwhile."""

    def answer() -> Answer:
        store = Store.open(folder)
        store.require_whole(within=TABLES)
        return question(store)

    try:
        return answer()
    except Changed:
        return answer()


@contextmanager
def load_votes(
    store: Store, times: TimeRange, names: Sequence[str] = (), by: str | None = None
) -> Iterator[Votes]:
    """With no `names`, those for every target."""
    by, part = _column(store, by) if by is not None else (None, "null")
    if not (days := times.among(stored := store.days())):
        within = f"It has {stored[0]} to {stored[-1]}." if stored else "Add some with `tdsc score`."
        raise InputError(f"{store.folder}: no posts{' in that range' * bool(stored)}. {within}")
    with open_database() as database:
        for table in ("records", "mentions"):
            attach_days(database, store, table, days, name=f"stored_{table}")
        database.create("asked", pa.table({"since": [times.start], "until": [times.end]}))
        votes = Votes(store, database, times, _load_mentions(database, store, names), by)
        of_a_post = "post_id", "created_at", "record_hash", "is_untimed", "part"
        database.run(f"""
            create table posts as
            select day, stored_id as post_id, created_at, author_key, text_hash,
                is_retweet, record_hash, time_precision is not distinct from 'day' as is_untimed,
                ({part})::varchar as part
            from stored_records where stored_id is not null;

            create table day_votes as {votes_query(*of_a_post)};

            create view votes as select day_votes.* from day_votes, asked
            where created_at >= since and created_at < until
        """)
        if cut := times.days_cut_by():
            votes.leave_out_untimed(cut)
        yield votes


def sql(name: str) -> str:
    """The text of sql/NAME.sql."""
    return (files(__package__) / "sql" / f"{name}.sql").read_text()


def _load_mentions(database: Database, store: Store, names: Sequence[str]) -> list[str]:
    """Gives the targets that the names stand for."""
    watchlist = store.watchlist
    spelled = {name: spelled_as_stored([name], watchlist)[0] for name in names}
    database.create_list("targets", [*spelled, *spelled.values()])
    database.run(f"""
        create table mentions as
        select day, post_id, target, target_type, {", ".join(PROBABILITIES)} from stored_mentions
        {"where target in (from targets)" * bool(names)}
    """)
    if not names:
        return []
    known = {target for (target,) in database.rows("select distinct target from mentions")}
    known |= {target.name for target in watchlist.targets}
    # A stored name may look like one with a title, as "president trump" from "Mr President Trump".
    targets = dict.fromkeys(name if name in known else spelled[name] for name in names)
    if unknown := [target for target in targets if target not in known]:
        rows = database.rows("select target from stored_mentions group by 1 order by count(*) desc")
        raise unknown_target(unknown[0], watchlist, [name for (name,) in rows])
    database.create_list("targets", targets)
    database.run("delete from mentions where target not in (from targets)")
    return list(targets)


def _column(store: Store, name: str) -> tuple[str, str]:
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
