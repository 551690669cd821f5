"""Merges staged records with those in the store, so that each post counts once."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.records import RULES_VERSION, OpenLine, short_hash
from tdsc.store.days import as_staged, draft_day, read_records
from tdsc.store.layout import Store
from tdsc.store.manifest import Day, Digest
from tdsc.store.matching import (
    FATES,
    LOST_BEFORE,
    STAGED_NOW,
    WON_BEFORE,
    all_ids,
    has_id_in,
    is_among,
    match,
)
from tdsc.store.purges import Purges
from tdsc.store.staging import DATED_RECORDS, STAGED, Staged, read_staged, write_staged
from tdsc.store.tables import PROBABILITIES

_TIME = ("created_at", "utc_offset", "time_precision", "day")


class Batch(NamedTuple):
    """One task's days, and the other days that may have records of their posts.

    `files` names the staged files of each of those days. `arrivals` are files of posts that have
    moved to these days, as a record here knows their time better.
    """

    days: list[str]
    related_days: list[str]
    files: dict[str, list[str]]
    arrivals: list[str]


class Exclusions(NamedTuple):
    """What must not be in the store: input files by name, purged posts and half-written lines."""

    files: list[str]
    purges: Purges
    cut_lines: list[OpenLine]

    def unusable(self, staged: pa.Table) -> dict[str, np.ndarray]:
        """Staged records that say nothing about any post, by the reason that counts them."""
        is_set_aside = is_among(staged["file"], pa.array(self.files, pa.string()))
        is_refused = staged["mentions"].is_null().to_numpy().astype(bool)
        return {"file_set_aside": is_set_aside, "too_long": is_refused & ~is_set_aside}

    def usable(self, staged: pa.Table) -> pa.Table:
        return staged.filter(~np.logical_or(*self.unusable(staged).values()))

    def is_cut(self, records: pa.Table) -> np.ndarray:
        found = np.zeros(len(records), bool)
        for line in self.cut_lines:
            for row in np.flatnonzero(pc.equal(records["created_at"], line.created_at)):
                found[row] |= short_hash(records["record_hash"][row].as_py()) == line.fingerprint
        return found


class Outcome(NamedTuple):
    """What the merge of a day does. Each staged record is either `added` or `skipped`."""

    day: Day
    drafts: dict[str, Digest] | None
    """None if the day stays as it is."""
    added: int
    added_mentions: int
    added_without_target: int
    added_confidence: float  # the sum, over those mentions, of their label's probability
    skipped: Counter[str]
    removed: list[str]
    """The `record_hash` of each stored post that is purged."""
    departures: Staged | None

    @property
    def has_input(self) -> bool:
        return bool(self.added or self.skipped or self.drafts)


def purges_learned(store: Store, exclusions: Exclusions, batch: Batch) -> tuple[Purges, set[str]]:
    """What the batch's records add to the purge list, and the days that have purged ones."""
    staged = exclusions.usable(_staged(store, batch, batch.days)).select(DATED_RECORDS.names)
    records = pa.concat_tables([staged, *(read_records(store, day) for day in batch.days)])
    purged = records.filter(exclusions.purges.holds(records))
    return exclusions.purges.learned_from(purged), set(purged["day"].unique().to_pylist())


def merge_batch(store: Store, exclusions: Exclusions, batch: Batch) -> dict[str, Outcome]:
    """Draft the files of each day that changes. A second call drafts the same."""
    merge = _Merge(store, exclusions, batch)
    return {day: merge.outcome(day) for day in batch.days}


class _Merge:
    """Gives each record of a batch's days its fate.

    A record `wins`, `moves` to another time, `loses`, `repeats` an earlier row, or is out for a
    reason that the summary counts. Stored posts come first, so their like does not replace them.
    """

    def __init__(self, store: Store, exclusions: Exclusions, batch: Batch) -> None:
        self.store, self.batch = store, batch
        self.staged = _staged(store, batch, batch.days)
        self.arrivals = read_staged(store, batch.arrivals, batch.days)
        stored = pa.concat_tables([read_records(store, day) for day in batch.days])
        stored = _marked(stored).sort_by("origin")
        won = len(stored) - stored["stored_id"].null_count
        own = pa.concat_tables([stored[:won], _marked(self.staged), stored[won:]])
        self.records = pa.concat_tables([own, *self._related(own, exclusions)])
        self.origins = self.records["origin"].to_numpy()
        self.staged_rows = np.flatnonzero(self.origins[: len(own)] == STAGED_NOW)
        self.fates = np.full(len(self.records), "", object)
        self.fates[exclusions.is_cut(self.records)] = "duplicate"
        self.fates[exclusions.purges.holds(self.records)] = "purged"
        for reason, applies in exclusions.unusable(self.staged).items():
            self.fates[self.staged_rows[applies]] = reason
        rows = np.flatnonzero(self.fates == "")
        matches = match(self.records.take(rows), self.origins[rows])
        self.fates[rows] = matches.fates
        self.is_new = np.zeros(len(self.records), bool)
        self.is_new[rows] = matches.is_new
        self.time_from = {rows[own]: rows[other] for own, other in matches.time_from.items()}

    def outcome(self, day: str) -> Outcome:
        here = pc.equal(self.records["day"], day).to_numpy().astype(bool)
        is_new = here & self.is_new
        others = self.fates[here & (self.origins == STAGED_NOW) & ~is_new]
        mentions = self.staged["mentions"].filter(is_new[self.staged_rows]).combine_chunks()
        surest = pc.max_element_wise(*map(mentions.flatten().field, PROBABILITIES))
        is_removed = here & (self.origins == WON_BEFORE) & (self.fates == "purged")
        return Outcome(
            *self._draft(day, here),
            added=len(mentions),
            added_mentions=len(surest),
            added_without_target=int((mentions.value_lengths().to_numpy() == 0).sum()),
            added_confidence=pc.sum(surest, min_count=0).as_py(),
            skipped=Counter("duplicate" if fate in FATES else fate for fate in others),
            removed=self.records["record_hash"].filter(is_removed).to_pylist(),
            departures=self._departures(day, here & (self.fates == "moves")),
        )

    def _related(self, own: pa.Table, exclusions: Exclusions) -> Iterator[pa.Table]:
        """The records of other days that share an id or a text with those of these days."""
        ids, texts = all_ids(own).unique(), own["text_hash"].unique()
        for day in self.batch.related_days:
            staged = exclusions.usable(_staged(self.store, self.batch, [day]))
            for records in map(_marked, (read_records(self.store, day), staged)):
                has_text = is_among(records["text_hash"], texts)
                yield records.filter(has_text | has_id_in(records, ids))

    def _draft(self, day: str, here: np.ndarray) -> tuple[Day, dict[str, Digest] | None]:
        before = self.store.manifest.days.get(day, Day(0, []))
        wins = here & (self.fates == "wins")
        loses = here & ((self.fates == "loses") | (self.fates == "moves"))
        won, lost = (here & (self.origins == origin) for origin in (WON_BEFORE, LOST_BEFORE))
        arrivals = self.arrivals.filter(pc.equal(self.arrivals["day"], day))
        taken_over = lost & (self.fates == "repeats")  # by staged records that equal them
        same_losers = loses.sum() == lost.sum() and not (lost & ~loses & ~taken_over).any()
        if (wins == won).all() and same_losers and not len(arrivals):
            return before, None
        posts = int(wins.sum()) + len(arrivals)
        rules = {*before.rules} if (wins & won).any() else set()
        rules |= {RULES_VERSION} if posts > (wins & won).sum() else set()
        drafts = draft_day(
            self.store,
            day,
            pa.concat_tables([self._in_full(day, wins), arrivals]),  # unnamed, to be freed there
            self.records.filter(loses),
        )
        return Day(posts, sorted(rules)), drafts

    def _departures(self, day: str, moves: np.ndarray) -> Staged | None:
        """Winners that take another record's time are staged anew, for that time's day."""
        if not moves.any():
            return None
        rows = self._in_full(day, moves)
        times = self.records.take([self.time_from[row] for row in np.flatnonzero(moves)])
        columns = {name: (times if name in _TIME else rows)[name] for name in STAGED.names}
        return write_staged(self.store, pa.table(columns, STAGED))

    def _in_full(self, day: str, chosen: np.ndarray) -> pa.Table:
        """Some winners, in their order here, with texts and mentions."""
        stored = self.records.filter(chosen & (self.origins == WON_BEFORE))
        staged = self.staged.filter(chosen[self.staged_rows])
        return pa.concat_tables([as_staged(self.store, day, stored), staged])


def _marked(records: pa.Table) -> pa.Table:
    """Stored or staged records, each with its `origin`."""
    origins = pc.if_else(records["stored_id"].is_valid(), WON_BEFORE, LOST_BEFORE)
    if "mentions" in records.column_names:
        origins = pa.repeat(STAGED_NOW, len(records))
    return records.select(DATED_RECORDS.names).append_column("origin", origins)


def _staged(store: Store, batch: Batch, days: list[str]) -> pa.Table:
    return read_staged(store, {name for day in days for name in batch.files.get(day, ())}, days)
