"""The first step of a merge: decides the fate of each record of some days, staged or stored.

The verdicts go to a file, from which `drafts.py` writes the days that change.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.database import Database, open_database, read_sql
from tdsc.identity.doubtful_purges import Doubts, find_doubts
from tdsc.identity.identical_rows import place_staged
from tdsc.identity.purge_list import Purges
from tdsc.identity.record_columns import DATED_RECORDS
from tdsc.identity.winner import match
from tdsc.records import OpenLine, short_hash
from tdsc.storage import StoragePath
from tdsc.store.commit import draft_of
from tdsc.store.days import attach_days
from tdsc.store.id_index import marks_of
from tdsc.store.layout import AUDITS, Store
from tdsc.store.staging import attach_chunks

_COUNTED_BY_NAME = ("purged", "file_set_aside", "too_long")


class DayGroup(NamedTuple):
    """One task's days, and the other days that may have records of their posts.

    `chunks` are the staged files of all those days, and `earlier_chunks` have some of their scores.
    Both are by number. A batch that `is_large` is not copied into DuckDB, but read from its files.
    """

    days: list[str]
    related_days: list[str]
    chunks: dict[int, StoragePath]
    earlier_chunks: dict[int, StoragePath]
    is_large: bool


class Exclusions(NamedTuple):
    """What must not be in the store: input files by name, purged posts and half-written lines."""

    files: list[str]
    purges: Purges
    cut_lines: list[OpenLine]

    def is_cut(self, records: pa.Table) -> np.ndarray:
        found = np.zeros(len(records), bool)
        for line in self.cut_lines:
            for row in np.flatnonzero(pc.equal(records["created_at"], line.created_at)):
                found[row] |= short_hash(records["record_hash"][row].as_py()) == line.fingerprint
        return found


@dataclass
class Outcome:
    """What the merge does to a day. Each staged record is either `added` or `skipped`.

    Of the day's `posts` afterwards, some are `kept` from before. `departures` counts, by their new
    day, the posts that take the time of another record. `removed` has the `record_hash` of each
    stored post that is purged, and `forgotten` those of its other records. `successors` has, for
    each audited post that a better record of the same text replaces, the new hash and time.
    """

    verdicts: StoragePath | None = None
    has_changed: bool = False
    posts: int = 0
    kept: int = 0
    added: int = 0
    added_mentions: int = 0
    added_without_target: int = 0
    added_confidence: float = 0  # the sum, over those mentions, of their label's probability
    skipped: Counter[str] = field(default_factory=Counter)
    removed: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    departures: Counter[str] = field(default_factory=Counter)
    successors: dict[tuple[str, datetime], tuple[str, datetime]] = field(default_factory=dict)

    @property
    def has_input(self) -> bool:
        return bool(self.added or self.skipped or self.has_changed)


def attach_batch(
    database: Database, store: Store, batch: DayGroup, days_of_mentions: Sequence[str] = ()
) -> None:
    """Define `records`, and the tables and views of sql/verdicts.sql."""
    days = [*batch.days, *batch.related_days]
    database.create_list("own_days", batch.days)
    database.create_list("seen_days", days)
    attach_days(database, store, "records", days, name="stored_records")
    attach_days(database, store, "mentions", days_of_mentions, name="stored_mentions")
    attach_chunks(database, batch.chunks, name="staged")
    attach_chunks(database, batch.earlier_chunks, name="staged_earlier")
    place_staged(database)
    database.define("records", read_sql("store/sql/records.sql"))
    database.run(read_sql("store/sql/verdicts.sql"))


class Learned(NamedTuple):
    """What some days' records add to the purge list.

    `purged` has those of the records that are purged, and `marks` those of the index that fit some.
    """

    purges: Purges
    purged: pa.Table
    marks: set[str]


def purges_learned(store: Store, exclusions: Exclusions, batch: DayGroup) -> Learned:
    parts, marks = [DATED_RECORDS.empty_table()], set()
    with open_database(is_small=not batch.is_large) as database:
        _attach_usable(database, store, exclusions, batch)
        for records, _ in _undecided(database):
            parts.append(records.filter(exclusions.purges.may_hold(records)))
            marks |= marks_of(records)
    learned = exclusions.purges.learned_from(suspects := pa.concat_tables(parts))
    return Learned(learned, suspects.filter(exclusions.purges.holds(suspects)), marks)


def doubts_in(
    store: Store, exclusions: Exclusions, ids: Collection[str], originals: pa.Table, batch: DayGroup
) -> Doubts:
    with open_database(is_small=not batch.is_large) as database:
        _attach_usable(database, store, exclusions, batch)
        return find_doubts(database, exclusions.purges, ids, originals)


def decide(store: Store, exclusions: Exclusions, batch: DayGroup) -> dict[str, Outcome]:
    with open_database(is_small=not batch.is_large) as database:
        _attach_usable(database, store, exclusions, batch)
        if len(exclusions.purges) or exclusions.cut_lines:
            _exclude(database, exclusions)
        match(database, exclusions.purges)
        if database.rows("select true from staged where not is_scored limit 1"):
            _borrow_scores(database, store, batch)
        verdicts = _save_verdicts(database, store)
        outcomes = {day: Outcome(verdicts) for day in batch.days}
        _count_fates(database, outcomes)
        _count_added_mentions(database, outcomes)
        _find_successors(database, store, outcomes)
    return outcomes


def load_verdicts(database: Database, files: set[StoragePath]) -> None:
    for file in files:
        file.fetch(local := database.new_folder() / "verdicts.parquet")
        for batch in pq.ParquetFile(local).iter_batches():
            rows = pa.table(batch)
            database.insert(
                "verdicts", rows.drop_columns("scores_from").filter(rows["fate"].is_valid())
            )
            database.insert("borrowed", rows.select(["row", "scores_from"]).drop_null())


def _attach_usable(
    database: Database, store: Store, exclusions: Exclusions, batch: DayGroup
) -> None:
    attach_batch(database, store, batch)
    database.create_list("set_aside", exclusions.files)
    database.run(read_sql("store/sql/unusable.sql"))


def _undecided(database: Database) -> Iterator[tuple[pa.Table, pa.ChunkedArray]]:
    """The records that have no verdict yet, and their rows."""
    for batch in database.batches("from undecided"):
        yield batch.select(DATED_RECORDS.names).cast(DATED_RECORDS), batch["row"]


def _exclude(database: Database, exclusions: Exclusions) -> None:
    for records, rows in _undecided(database):
        is_purged = exclusions.purges.holds(records)
        for fate, applies in (
            ("purged", is_purged),
            ("cut", exclusions.is_cut(records) & ~is_purged),
        ):
            own = rows.filter(applies)
            database.insert("verdicts", pa.table({"row": own, "fate": pa.repeat(fate, len(own))}))


def _borrow_scores(database: Database, store: Store, batch: DayGroup) -> None:
    database.run(read_sql("store/sql/borrowed.sql"))
    if database.rows("from borrowed where scores_from is null limit 1"):
        raise RuntimeError("An input changed while it was read. Nothing was stored: run again.")
    if database.rows(
        "from borrowed join records on records.row = scores_from and origin = 'won' limit 1"
    ):
        attach_days(database, store, "mentions", batch.days, name="stored_mentions")


def _save_verdicts(database: Database, store: Store) -> StoragePath | None:
    verdicts = """
        from verdicts full join borrowed using (row)
        where row in (select row from records where day in (from own_days))
    """
    local = database.new_folder() / "verdicts.parquet"
    if not database.export(verdicts, local):
        return None
    (file := draft_of(store.folder, store.run, f"verdicts/{uuid4().hex}")).write(local)
    return file


def _count_fates(database: Database, outcomes: dict[str, Outcome]) -> None:
    new_losers = Counter[str]()
    for day, origin, fate, is_new, new_day, removed, count in database.rows("""
        select day, origin, fate, is_new, new_time.day,
            if(origin != 'staged' and fate = 'purged', record_hash, null), count(*)
        from decided where day in (from own_days) group by all
    """):
        outcome = outcomes[day]
        outcome.posts += count * (fate == "wins")
        outcome.kept += count * (fate == "wins" and origin == "won")
        outcome.added += count * is_new
        if origin == "staged" and not is_new:
            outcome.skipped[fate if fate in _COUNTED_BY_NAME else "duplicate"] += count
        if removed:
            (outcome.removed if origin == "won" else outcome.forgotten).extend([removed] * count)
        if new_day:
            outcome.departures[new_day] += count
        # A staged loser may only take the place of its equal, which then counts as a repeat.
        if (origin, fate) in (("staged", "loses"), ("lost", "repeats")):
            new_losers[day] += count if origin == "staged" else -count
        elif origin == "staged":
            outcome.has_changed |= fate in ("wins", "moves")
        else:
            outcome.has_changed |= fate != ("wins" if origin == "won" else "loses")
    for day, count in new_losers.items():
        outcomes[day].has_changed |= count != 0


def _find_successors(database: Database, store: Store, outcomes: dict[str, Outcome]) -> None:
    if not database.rows("from verdicts where replaces is not null or fate = 'moves' limit 1"):
        return
    database.create("audited", store.read_table(AUDITS, ["record_hash", "created_at"]))
    pairs = database.table("""
        select new.day, old.record_hash as old_hash, old.created_at as old_time,
            new.record_hash, coalesce(new.new_time.created_at, new.created_at) as created_at
        from decided as new
        join (from records semi join audited using (record_hash, created_at)) as old
            on old.row = coalesce(new.replaces, new.row)
        where new.day in (from own_days) and (new.replaces is not null or new.fate = 'moves')
            and old.day = coalesce(new.new_time.day, new.day)  -- a draw's chances are by day
    """)
    for day, old_hash, old_time, new_hash, new_time in (row.values() for row in pairs.to_pylist()):
        outcomes[day].successors[old_hash, old_time] = new_hash, new_time


def _count_added_mentions(database: Database, outcomes: dict[str, Outcome]) -> None:
    for day, without_target, mentions, confidence in database.rows("""
        with sums as (
            select row as scores_from, count(*) as mentions,
                sum(greatest(p_negative, p_neutral, p_positive)) as confidence
            from scored_mentions group by row
        )
        select day, count(*) - count(mentions), sum(mentions), sum(confidence)
        from decided left join sums using (scores_from)
        where is_new and day in (from own_days) group by day
    """):
        outcome = outcomes[day]
        outcome.added_without_target = without_target
        outcome.added_mentions, outcome.added_confidence = mentions or 0, confidence or 0
