"""Chooses the record that stands for each post.

A record wins unless better ones are of the same post. That depends only on the set of records,
and on none far away, so the order of runs does not matter and each day can be decided by itself.
sql/best_first.sql says which record is the better one.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import as_mask, is_among
from tdsc.database import open_database, read_sql
from tdsc.identity.by_id import find_twins
from tdsc.identity.purge_list import Purges
from tdsc.identity.record import Record, records_in
from tdsc.identity.record_columns import RECORDS
from tdsc.identity.verdicts import (
    TIME,
    VERDICTS,
    are_repeated,
    are_undecided,
    trusted_ids,
    with_fate,
)
from tdsc.identity.without_id import Tally

_PRECISIONS_WORST_FIRST = ["estimate", "day", "minute", "second", None]


def with_repeats_marked(records: pa.Table) -> pa.Table:
    """Give the fate "repeats" to each undecided record that says nothing which another does not."""
    may_repeat = are_repeated(records["record_hash"]) & are_undecided(records)
    if not may_repeat.any():
        return records
    with open_database() as database:
        columns = [*RECORDS.names, "origin", "row"]
        database.create("undecided", records.select(columns).filter(may_repeat))
        repeats = database.table(read_sql("identity/sql/repeats.sql"))
    return with_fate(records, is_among(records["row"], repeats["row"]), "repeats")


def choose_winners(records: pa.Table, is_asked: np.ndarray, purges: Purges) -> pa.Table | None:
    """Choose the best record of each post that has several, and return the `VERDICTS`, if any.

    Only a record that `is_asked` about gets one, and only if it competes with another of its post.
    The `records` must include all that share a text with those, and all that share a trusted id
    with any of these.
    """
    may_compete = _may_compete(records)
    if not (may_compete & is_asked).any():
        return None
    rivals = records.append_column("is_asked", pa.array(is_asked)).filter(may_compete)
    with open_database() as database:
        database.create("records", rivals.drop_columns(["replaces", "new_time"]))
        database.run(read_sql("identity/sql/contested.sql"))
        best_first = database.table(read_sql("identity/sql/best_first.sql"))
    contest = _Contest(rivals.take(pc.index_in(best_first["row"], rivals["row"])), purges)
    return pa.Table.from_pylist(list(contest.verdicts()), VERDICTS)


def _may_compete(records: pa.Table) -> np.ndarray:
    """Return, for each record, whether it shares a trusted id, or the text of one that has none.

    Most records do neither. sql/contested.sql takes a closer look at the rest.
    """
    ids = trusted_ids(records)
    shares_an_id = is_among(records["row"], ids["row"].filter(are_repeated(ids["id"])))
    has_whole_id = as_mask(records["is_trusted"]) & as_mask(records["rounded_id"].is_null())
    is_known_by_text = are_undecided(records) & ~has_whole_id
    if not is_known_by_text.any():
        return shares_an_id
    texts = records["text_hash"]
    is_open = are_undecided(records)
    is_shared = np.zeros(len(records), bool)
    is_shared[is_open] = are_repeated(texts.filter(is_open))
    return shares_an_id | is_among(texts, texts.filter(is_known_by_text & is_shared))


class _Contest:
    """The choice of one winning record for each post, among records that may be duplicates.

    The records come with the best first, and a record's rank is its index in that order. Its origin
    is "staged" if it is this run's, and "won" or "lost" if it is in the store. A record in the
    store is displaced only by what is new. So the posts that older rules have told apart stay
    apart, and a stored loser stays one although its winner may not be in the contest.
    """

    def __init__(self, table: pa.Table, purges: Purges) -> None:
        self._table = table
        self._records = records_in(table)
        self._origins = table["origin"].to_pylist()
        self._taken_from = table["taken_from"].to_pylist()
        self._days = table["day"].to_pylist()
        self._twins = find_twins(self._records)
        self._losers: set[int] = set()
        self._replaced: dict[int, int] = {}
        """For a staged record, the stored post with the same text whose place it takes."""
        self._new_times: dict[int, int] = {}
        """For a winner, the record of its post that has a surer time."""
        self._decide(purges)

    def verdicts(self) -> Iterator[dict[str, Any]]:
        """Yield a row for each record that loses, takes another's time or replaces a stored post.

        Only those with `is_asked` are reported. The rest are here to be compared with them.
        """
        rows = self._table["row"].to_pylist()
        times = self._table.select(TIME.names)
        for rank, is_asked in enumerate(self._table["is_asked"].to_pylist()):
            if not is_asked or self._origins[rank] == "lost":
                continue
            replaces = rows[self._replaced[rank]] if rank in self._replaced else None
            if rank in self._losers:
                yield {"row": rows[rank], "fate": "loses"}
            elif rank in self._new_times:
                [time] = times.slice(self._new_times[rank], 1).to_pylist()
                yield {"row": rows[rank], "fate": "moves", "replaces": replaces, "new_time": time}
            elif replaces is not None:
                yield {"row": rows[rank], "fate": "wins", "replaces": replaces}

    def _decide(self, purges: Purges) -> None:
        """Decide the records that share a trusted id, and then those that have none."""
        for rank in self._twins:
            self._decide_by_id(rank)
        ranks_by_text: dict[str, list[int]] = defaultdict(list)
        for rank, record in enumerate(self._records):
            ranks_by_text[record.text_hash].append(rank)
        texts = {record.text_hash for record in self._records if not record.is_trusted}
        purged = purges.countable_posts_by_text(texts)
        for text_hash in texts:
            self._decide_by_content(ranks_by_text[text_hash], purged.get(text_hash, []))

    def _decide_by_id(self, rank: int) -> None:
        """Decide whether a record wins against the others of its post that share its trusted id.

        It loses if one of them is better. Otherwise it replaces the stored post if that has the
        same text, and takes the most reliable time that any of them has.
        """
        record = self._records[rank]
        rivals = sorted(self._twins[rank])
        if self._origins[rank] == "won":
            rivals = [rival for rival in rivals if self._origins[rival] == "staged"]
        if rivals and rivals[0] < rank:
            self._losers.add(rank)
            return
        for rival in rivals:
            if self._origins[rival] == "won" and self._records[rival].text_hash == record.text_hash:
                self._replaced[rank] = rival
        # An edit that came with no history has the time of the edit, and not that of the post.
        timed = [rival for rival in rivals if self._records[rival].post_id not in record.edit_ids]
        surest = max([rank, *timed], key=lambda other: _sureness_of_time(self._records[other]))
        if self._records[surest].seconds != record.seconds:
            self._new_times[rank] = surest

    def _decide_by_content(self, ranks: list[int], purged: list[Record]) -> None:
        """Find the duplicates among the records that have one text and no trusted id.

        `ranks` are all the records with that text, and `purged` its purged posts. A record loses if
        the better records already account for its post. Purged posts still count, or the rows that
        they stood for would come in as new posts.
        """
        tally = Tally(self._records[rank] for rank in ranks if not self._records[rank].is_trusted)
        for record in purged:
            tally.add(record, is_new=True)
        displaced = []
        for rank in ranks:
            record = self._records[rank]
            origin = self._origins[rank]
            may_lose = not record.is_trusted and origin != "lost"
            if may_lose and tally.has_post_of(record, with_a_new_one=origin == "won"):
                self._losers.add(rank)
                if origin == "won":
                    displaced.append(rank)
            # Older rules may have joined a loser to a post of another text, as today's would not.
            if origin != "lost" or not self._taken_from[rank]:
                self._add_to_tally(tally, rank)
        if displaced:
            self._pair_up(displaced, ranks)

    def _add_to_tally(self, tally: Tally, rank: int) -> None:
        """Count a record at its own time, and at that of each other record of its post and id.

        The post may end up with any of those times.
        """
        for other in (rank, *self._twins.get(rank, ())):
            is_new = "staged" in (self._origins[rank], self._origins[other])
            tally.add(self._records[rank].at_time_of(self._records[other]), is_new)

    def _pair_up(self, displaced: list[int], ranks: list[int]) -> None:
        """Pair each stored post of one text that has lost with the new record that replaces it.

        Those of one author and day are paired first, then those of one day, and then the rest.
        """
        staged = [rank for rank in ranks if self._origins[rank] == "staged"]
        winners = [rank for rank in staged if rank not in self._losers]
        for fields_shared in (2, 1, 0):
            free_winners: dict[tuple[str, ...], list[int]] = defaultdict(list)
            for rank in winners:
                if rank not in self._replaced:
                    free_winners[self._day_and_author(rank)[:fields_shared]].append(rank)
            unpaired = []
            for rank in reversed(displaced):
                candidates = free_winners[self._day_and_author(rank)[:fields_shared]]
                if candidates:
                    self._replaced[candidates.pop()] = rank
                else:
                    unpaired.append(rank)
            displaced = unpaired

    def _day_and_author(self, rank: int) -> tuple[str, str]:
        return self._days[rank], self._records[rank].author_key


def _sureness_of_time(record: Record) -> tuple[bool, int, bool, int]:
    """Return a sort key that is greatest for the record whose time is the most to be trusted.

    A time with a zone is best, then an older format's, which may have had one, and then the most
    precise. Ties go to a first version, and then to the later time. Of estimates from "3 weeks ago"
    the earliest is best, because a platform rounds a post's age down, and by more as it grows.
    """
    if record.time_precision == "estimate":
        return False, 0, True, -record.seconds
    precision = _PRECISIONS_WORST_FIRST.index(record.time_precision)
    return record.has_zone, precision, not record.edit_ids, record.seconds
