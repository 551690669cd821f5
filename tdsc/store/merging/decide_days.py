"""Decides the fate of each record of some days, staged or stored, and counts what changes.

The verdicts go to files, from which `write_days.py` writes the days that change.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import as_mask, is_among
from tdsc.identity.purge_matching import are_purged
from tdsc.identity.verdicts import (
    VERDICTS,
    are_new_posts,
    are_undecided,
    has_fate,
    has_origin,
    with_fate,
    with_final_fates,
    with_verdicts,
)
from tdsc.identity.winner import choose_winners, with_repeats_marked
from tdsc.store.day_tasks import MapTasks
from tdsc.store.merging.day_group import DayGroup, Exclusions, are_from_cut_lines
from tdsc.store.merging.parts import ByteRange, Parcel, Parts, discard, received, save_tables
from tdsc.store.merging.shared_ids import records_sharing_ids, send_ids
from tdsc.store.merging.usable_records import TO_DECIDE, parts_by_text, usable_records
from tdsc.store.paths import AUDITS
from tdsc.store.reader import Store

SAVED_VERDICTS = pa.schema([*VERDICTS, *map(TO_DECIDE.field, ["places", "post_id", "day"])])
"""A record's verdict with the `places` that it was given, and the columns by which it is found."""

_Audited = tuple[str, datetime]
"""The `record_hash` and the time by which an audit knows a post."""

_FATES_COUNTED_BY_NAME = ("purged", "file_set_aside", "too_long")
"""A staged record that adds no post for any other reason is counted as a duplicate."""


@dataclass
class DayOutcome:
    """What the merge does to one day.

    - `verdicts` says where the verdicts on its records are saved.
    - The day has so many `posts` afterwards, of which some are `kept` from before.
    - Each staged record is either `added` as a new post or `skipped`, by reason.
    - `removed` has the `record_hash` of each stored post that is purged, and `forgotten` those of
      its other records.
    - `departures` counts, by their new day, the posts that take the time of another record.
    - `successors` maps the hash and time of an audited post to those of a better record of the
      same text that replaces it.
    """

    verdicts: list[ByteRange] = field(default_factory=list)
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
    successors: dict[_Audited, _Audited] = field(default_factory=dict)

    @property
    def has_input(self) -> bool:
        """Return whether the run had any record for this day, or changed it."""
        return bool(self.added or self.skipped or self.has_changed)


class _DecidedPart(NamedTuple):
    """What was decided about one part of a group.

    `counts` has its number of records of each kind, for `_count_fates`. The file of `verdicts` has
    some for each of the `days`. `successors` are by day, and otherwise as in `DayOutcome`.
    """

    counts: list[tuple]
    verdicts: list[ByteRange]
    days: list[str]
    successors: list[tuple[str, _Audited, _Audited]]


def decide_days(
    exclusions: Exclusions, store: Store, group: DayGroup, map_tasks: MapTasks
) -> dict[str, DayOutcome]:
    """Decide which records of a group's days are posts, which duplicates, and which are dropped.

    Save the decisions for `write_days`, and return the changes that they make to each day, less the
    counts of its new mentions.
    """
    parts = group.parts(store)
    by_text = parts_by_text(store, group, map_tasks)
    screened = list(map_tasks(partial(_screen_part, parts, exclusions), list(enumerate(by_text))))
    discard(*by_text)
    records = [parcel for parcel, _ in screened]
    copies = records_sharing_ids(parts, records, [ids for _, ids in screened], map_tasks)
    decide = partial(_decide_part, store, exclusions, group.days)
    decided: list[_DecidedPart] = list(map_tasks(decide, list(zip(records, copies, strict=True))))
    discard(records, *copies)

    outcomes = {day: DayOutcome() for day in group.days}
    _count_fates([count for part in decided for count in part.counts], outcomes)
    for part in decided:
        for day in part.days:
            outcomes[day].verdicts += part.verdicts
        for day, old, new in part.successors:
            outcomes[day].successors[old] = new
    return outcomes


def _screen_part(
    parts: Parts, exclusions: Exclusions, part: tuple[int, list[Parcel]]
) -> tuple[Parcel, list[Parcel]]:
    """Give their fate to a part's records that are unusable, purged, half written or repeats.

    Return all its records, and the trusted ids of those that are still undecided.
    """
    number, parcels = part
    records = usable_records(parcels, exclusions.files)
    records = with_fate(records, are_purged(exclusions.purges, records), "purged")
    records = with_fate(records, are_from_cut_lines(records, exclusions.cut_lines), "cut")
    records = with_repeats_marked(records)
    return parts.keep(records), send_ids(parts, number, records)


def _decide_part(
    store: Store, exclusions: Exclusions, days: list[str], part: tuple[Parcel, list[Parcel]]
) -> _DecidedPart:
    """Decide a part's records of these days, given other parts' records that share their ids."""
    own, copies = part
    records = received([own], TO_DECIDE)
    is_asked = is_among(records["day"], pa.array(days, pa.string()))
    compared = pa.concat_tables([records, received(copies, TO_DECIDE)])
    none_of_the_copies = np.zeros(len(compared) - len(records), bool)
    verdicts = choose_winners(compared, np.append(is_asked, none_of_the_copies), exclusions.purges)
    records = with_verdicts(records, verdicts)

    was_placed = has_origin(records, "staged") & as_mask(records["places"].is_valid())
    has_verdict = is_asked & (~are_undecided(records) | was_placed)
    to_save = records.select(SAVED_VERDICTS.names).filter(has_verdict)
    return _DecidedPart(
        counts=_records_by_kind(with_final_fates(records), is_asked),
        verdicts=save_tables(store, [to_save] if len(to_save) else []),
        days=to_save["day"].unique().to_pylist(),
        successors=_find_successors(store, records) if verdicts else [],
    )


def _records_by_kind(decided: pa.Table, is_counted: np.ndarray) -> list[tuple]:
    """Count records by all that `_count_fates` tells them apart by."""
    was_purged = has_fate(decided, "purged") & ~has_origin(decided, "staged")
    kinds = {
        **{name: decided[name] for name in ("day", "origin", "fate")},
        "is_new": are_new_posts(decided),
        "new_day": pc.struct_field(decided["new_time"], "day"),
        "purged_hash": pc.if_else(was_purged, decided["record_hash"], None),
    }
    grouped = pa.table(kinds).filter(is_counted).group_by(list(kinds), use_threads=False)
    counts = grouped.aggregate([([], "count_all")]).select([*kinds, "count_all"])
    return [tuple(row.values()) for row in counts.to_pylist()]


def _count_fates(counts: Iterable[tuple], outcomes: dict[str, DayOutcome]) -> None:
    """Count in each day's outcome what became of its records, and note whether the day changes."""
    losers_gained = Counter[str]()
    for day, origin, fate, is_new, new_day, purged_hash, count in counts:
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


def _find_successors(store: Store, records: pa.Table) -> list[tuple[str, _Audited, _Audited]]:
    """Return the new hash and time of each audited post that a better record replaces or retimes.

    With those, its audit label can follow it. Each comes after that record's day and the post's old
    hash and time. A post that moves to another day is left out, as a draw's chances are by day.
    """
    is_successor = as_mask(records["replaces"].is_valid()) | has_fate(records, "moves")
    if not is_successor.any():
        return []
    audits = store.read_table(AUDITS, ["record_hash", "created_at"])
    audited = {tuple(post.values()) for post in audits.to_pylist()}
    posts = records.select(["row", "day", "record_hash", "created_at", "replaces", "new_time"])
    news = posts.filter(is_successor)
    olds = posts.take(pc.index_in(pc.coalesce(news["replaces"], news["row"]), posts["row"]))
    may_be_audited = is_among(olds["record_hash"], audits["record_hash"])
    successors = []
    for old, new in zip(
        olds.filter(may_be_audited).to_pylist(),
        news.filter(may_be_audited).to_pylist(),
        strict=True,
    ):
        before, time = (old["record_hash"], old["created_at"]), new["new_time"] or new
        if before in audited and old["day"] == time["day"]:
            successors.append((new["day"], before, (new["record_hash"], time["created_at"])))
    return successors
