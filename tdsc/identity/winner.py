"""Chooses the record that stands for each post.

A record counts unless better ones are of the same post. That depends only on the set of records,
and on none far away, so the order of runs does not matter and each day can be decided by itself.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from tdsc.database import ROWS_IN_A_BATCH, Database, read_sql
from tdsc.identity.by_id import Record, records_in, twins
from tdsc.identity.purge_list import Purges
from tdsc.identity.record_columns import DATED_RECORDS
from tdsc.identity.without_id import Tally

_PRECISIONS = ["day", "minute", "second", None]
_TIME = pa.struct(map(DATED_RECORDS.field, ["created_at", "utc_offset", "time_precision", "day"]))
_VERDICTS = pa.schema(
    {"row": pa.int64(), "fate": pa.string(), "replaces": pa.int64(), "new_time": _TIME}
)
_MAY_BE_CONTESTED = """
    select true from undecided group by post_id
    having count(*) > 1 or bool_or(len(edit_ids) > 0 or not is_trusted or rounded_id is not null)
    limit 1
"""


def match(database: Database, purges: Purges) -> None:
    """Give a verdict to each record that repeats another, or has another of its post beside it.

    The contested records are taken a page at a time, so that they need not fit in memory.
    """
    if not database.rows(_MAY_BE_CONTESTED):
        return
    database.run(read_sql("identity/sql/contested.sql"))
    [(count,)] = database.rows("select count(*) from contested where day in (from own_days)")
    pages = -(-count // ROWS_IN_A_BATCH)
    for page in range(pages):
        database.run(f"""
            create or replace table asked as select row from contested
            where day in (from own_days) and hash(text_hash) % {pages} = {page}
        """)
        verdicts = list(
            _Contest(database.table(read_sql("identity/sql/best_first.sql")), purges).verdicts()
        )
        database.insert("verdicts", pa.Table.from_pylist(verdicts, _VERDICTS))


class _Contest:
    """Records with the best first, each known by its rank.

    A record in the store is displaced only by what is new. So the posts that older rules have told
    apart stay apart, and a stored loser stays one although its winner may lie out of sight.
    """

    def __init__(self, table: pa.Table, purges: Purges) -> None:
        self._table, self._records = table, records_in(table)
        self._origins = table["origin"].to_pylist()
        self._sources = table["taken_from"].to_pylist()
        self._days = table["day"].to_pylist()
        self._twins = twins(self._records)
        self._losers: set[int] = set()
        self._replaced: dict[int, int] = {}
        """For a staged record, the stored post with the same text whose place it takes."""
        self._new_times: dict[int, int] = {}
        """For a winner, the record of its post that has a surer time."""
        ranks_by_text: dict[str, list[int]] = defaultdict(list)
        for rank, record in enumerate(self._records):
            ranks_by_text[record.text_hash].append(rank)
        for rank in self._twins:
            self._decide_by_id(rank)
        labelled = {record.text_hash for record in self._records if not record.is_trusted}
        purged = purges.posts_with(labelled)
        for text_hash in labelled:
            self._decide_by_content(ranks_by_text[text_hash], purged.get(text_hash, []))

    def verdicts(self) -> Iterator[dict[str, Any]]:
        rows, times = self._table["row"].to_pylist(), self._table.select(_TIME.names)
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

    def _decide_by_id(self, rank: int) -> None:
        record, others = self._records[rank], sorted(self._twins[rank])
        if self._origins[rank] == "won":
            others = [other for other in others if self._origins[other] == "staged"]
        if others and others[0] < rank:
            self._losers.add(rank)
            return
        for other in others:
            if self._origins[other] == "won" and self._records[other].text_hash == record.text_hash:
                self._replaced[rank] = other
        # An edit that came with no history has the time of the edit.
        timed = [other for other in others if self._records[other].post_id not in record.edit_ids]
        surest = max([rank, *timed], key=lambda other: _sureness_of_time(self._records[other]))
        if self._records[surest].seconds != record.seconds:
            self._new_times[rank] = surest

    def _decide_by_content(self, ranks: list[int], purged: list[Record]) -> None:
        """Decide the records of one text that have no trusted id.

        Purged posts still count, or the rows that they stood for would come in as new posts.
        """
        tally = Tally(self._records[rank] for rank in ranks if not self._records[rank].is_trusted)
        for record in purged:
            tally.add(record, is_new=True)
        displaced = []
        for rank in ranks:
            record, origin = self._records[rank], self._origins[rank]
            is_open = not record.is_trusted and origin != "lost"
            if is_open and tally.holds(record, with_a_new_one=origin == "won"):
                self._losers.add(rank)
                if origin == "won":
                    displaced.append(rank)
            # Older rules may have joined a loser to a post of another text, as today's would not.
            if origin != "lost" or not self._sources[rank]:
                for other in (rank, *self._twins.get(rank, ())):  # its post may move to their time
                    is_new = "staged" in (origin, self._origins[other])
                    tally.add(record.at_time_of(self._records[other]), is_new)
        if displaced:
            self._pair_up(displaced, ranks)

    def _pair_up(self, displaced: list[int], ranks: list[int]) -> None:
        """Pair stored posts of one text with the staged winners that take their places.

        Those of one author and day are paired first, then those of one day, and then the rest.
        """
        staged = [rank for rank in ranks if self._origins[rank] == "staged"]
        winners = [rank for rank in staged if rank not in self._losers]
        for depth in (2, 1, 0):
            free: dict[tuple[str, ...], list[int]] = defaultdict(list)
            for rank in winners:
                if rank not in self._replaced:
                    free[self._day_and_author(rank)[:depth]].append(rank)
            unpaired = []
            for rank in reversed(displaced):
                if alike := free[self._day_and_author(rank)[:depth]]:
                    self._replaced[alike.pop()] = rank
                else:
                    unpaired.append(rank)
            displaced = unpaired

    def _day_and_author(self, rank: int) -> tuple[str, str]:
        return self._days[rank], self._records[rank].author_key


def _sureness_of_time(record: Record) -> tuple[bool, int, bool, int]:
    """Rank a time with a zone first, then an older format's, which may have had one."""
    precision = _PRECISIONS.index(record.time_precision)
    return record.is_zoned, precision, not record.edit_ids, record.seconds
