"""Decides the fate of each record of some days, staged or stored, and counts what changes.

The verdicts go to a file, from which `write_days.py` writes the days that change.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.database import Database, read_sql
from tdsc.identity.purge_matching import are_purged
from tdsc.identity.record_columns import as_dated_records
from tdsc.identity.winner import choose_winners
from tdsc.storage import StoragePath
from tdsc.store.commit import draft_path
from tdsc.store.days_in_duckdb import attach_days
from tdsc.store.merging.day_group import (
    DayGroup,
    Exclusions,
    are_from_cut_lines,
    open_usable_records,
)
from tdsc.store.paths import AUDITS
from tdsc.store.reader import Store

_FATES_COUNTED_BY_NAME = ("purged", "file_set_aside", "too_long")
"""A staged record that adds no post for any other reason is counted as a duplicate."""


@dataclass
class DayOutcome:
    """What the merge does to one day.

    - `verdicts` is the file with the verdicts on its records, if any has one.
    - The day has so many `posts` afterwards, of which some are `kept` from before.
    - Each staged record is either `added` as a new post or `skipped`, by reason.
    - `removed` has the `record_hash` of each stored post that is purged, and `forgotten` those of
      its other records.
    - `departures` counts, by their new day, the posts that take the time of another record.
    - `successors` maps the hash and time of an audited post to those of a better record of the
      same text that replaces it.
    """

    verdicts: StoragePath | None = None
    has_changed: bool = False
    posts: int = 0
    kept: int = 0
    added: int = 0
    added_mentions: int = 0
    added_without_target: int = 0
    added_confidence: float = 0  # the sum, over the added mentions, of their label's probability
    skipped: Counter[str] = field(default_factory=Counter)
    removed: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    departures: Counter[str] = field(default_factory=Counter)
    successors: dict[tuple[str, datetime], tuple[str, datetime]] = field(default_factory=dict)

    @property
    def has_input(self) -> bool:
        """Return whether the run had any record for this day, or changed it."""
        return bool(self.added or self.skipped or self.has_changed)


def decide_days(store: Store, exclusions: Exclusions, group: DayGroup) -> dict[str, DayOutcome]:
    """Decide which records of a task's days are posts, which are duplicates and which are dropped.

    Save the decisions to a file for `draft_days`, and return the changes that they make to each
    day.
    """
    with open_usable_records(store, group, exclusions.files) as database:
        if len(exclusions.purges) or exclusions.cut_lines:
            _exclude_purged_and_cut(database, exclusions)
        choose_winners(database, exclusions.purges)
        if database.rows("select true from staged where not is_scored limit 1"):
            _borrow_scores(database, store, group)
        verdicts = _save_verdicts(database, store)
        outcomes = {day: DayOutcome(verdicts) for day in group.days}
        _count_fates(database, outcomes)
        _count_added_mentions(database, outcomes)
        _find_successors(database, store, outcomes)
    return outcomes


def load_verdicts(database: Database, files: set[StoragePath]) -> None:
    """Load the decisions that `decide_days` saved to these files.

    The table `verdicts` gets what becomes of each record, and `borrowed` whose scores it reuses.
    """
    for file in files:
        local = database.new_folder() / "verdicts.parquet"
        file.fetch(local)
        for batch in pq.ParquetFile(local).iter_batches():
            rows = pa.table(batch)
            has_fate = rows["fate"].is_valid()
            database.insert("verdicts", rows.drop_columns("scores_from").filter(has_fate))
            database.insert("borrowed", rows.select(["row", "scores_from"]).drop_null())


def _exclude_purged_and_cut(database: Database, exclusions: Exclusions) -> None:
    """Note in the table `verdicts` that records which are purged or half written are dropped."""
    for batch in database.batches("from undecided"):
        records = as_dated_records(batch)
        is_purged = are_purged(exclusions.purges, records)
        is_cut = are_from_cut_lines(records, exclusions.cut_lines) & ~is_purged
        for fate, has_fate in (("purged", is_purged), ("cut", is_cut)):
            rows = batch["row"].filter(has_fate)
            database.insert("verdicts", pa.table({"row": rows, "fate": pa.repeat(fate, len(rows))}))


def _borrow_scores(database: Database, store: Store, group: DayGroup) -> None:
    """Find existing scores for each new post that the model skipped as already scored.

    The table `borrowed` gets the record that has them. If any of those is a stored post, the stored
    mentions are loaded too.
    """
    database.run(read_sql("store/sql/reused_scores.sql"))
    if database.rows("from borrowed where scores_from is null limit 1"):
        raise RuntimeError(
            "An input file changed while it was being read. Nothing was stored. "
            "Run the same command again."
        )
    borrows_from_store = database.rows(
        "from borrowed join records on records.row = scores_from and origin = 'won' limit 1"
    )
    if borrows_from_store:
        attach_days(database, store, "mentions", group.days, name="stored_mentions")


def _save_verdicts(database: Database, store: Store) -> StoragePath | None:
    """Save what was decided about the records of the task's own days, and whose scores they reuse.

    Return the file, which is in the run's folder, or None if there is nothing to save.
    """
    verdicts = """
        from verdicts full join borrowed using (row)
        where row in (select row from records where day in (from own_days))
    """
    local = database.new_folder() / "verdicts.parquet"
    if not database.export(verdicts, local):
        return None
    file = draft_path(store.folder, store.run, f"verdicts/{uuid4().hex}")
    file.write(local)
    return file


def _count_fates(database: Database, outcomes: dict[str, DayOutcome]) -> None:
    """Count in each day's outcome what became of its records, and note whether the day changes."""
    losers_gained = Counter[str]()
    for day, origin, fate, is_new, new_day, purged_hash, count in database.rows("""
        select day, origin, fate, is_new, new_time.day,
            if(origin != 'staged' and fate = 'purged', record_hash, null), count(*)
        from decided where day in (from own_days) group by all
    """):
        outcome = outcomes[day]
        if fate == "wins":
            outcome.posts += count
            if origin == "won":
                outcome.kept += count
        if is_new:
            outcome.added += count
        elif origin == "staged":
            outcome.skipped[fate if fate in _FATES_COUNTED_BY_NAME else "duplicate"] += count
        if purged_hash:
            hashes = outcome.removed if origin == "won" else outcome.forgotten
            hashes.extend([purged_hash] * count)
        if new_day:
            outcome.departures[new_day] += count
        # A staged loser may only take the place of its stored equal, which then counts as a repeat.
        if origin == "staged" and fate == "loses":
            losers_gained[day] += count
        elif origin == "lost" and fate == "repeats":
            losers_gained[day] -= count
        elif _changes_its_day(origin, fate):
            outcome.has_changed = True
    for day, count in losers_gained.items():
        outcomes[day].has_changed |= count != 0


def _changes_its_day(origin: str, fate: str) -> bool:
    """Return whether what was decided about a record changes its day's files.

    It does if a new record becomes a post, or a stored one does not stay as it was. `origin` is
    "staged" for this run's record, and "won" or "lost" for a stored post or duplicate. `fate` is
    the decision, such as "wins", "loses" or "purged".
    """
    if origin == "staged":
        return fate in ("wins", "moves")
    fate_before = "wins" if origin == "won" else "loses"
    return fate != fate_before


def _count_added_mentions(database: Database, outcomes: dict[str, DayOutcome]) -> None:
    """Add to each day's outcome the number and the confidence of its new posts' mentions."""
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
        outcome.added_mentions = mentions or 0
        outcome.added_confidence = confidence or 0


def _find_successors(database: Database, store: Store, outcomes: dict[str, DayOutcome]) -> None:
    """Note the new hash and time of each audited post that a better record replaces or retimes.

    With those, its audit label can follow it. A post that moves to another day is left out.
    """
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
