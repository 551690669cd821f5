"""Chooses the record that stands for each post.

A record counts unless a better one is of the same post. That depends only on the set of records,
and on none far away, so the order of runs does not matter and each day can be decided by itself.
"""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from tdsc.store.database import ROWS_IN_A_BATCH, Database, sql
from tdsc.store.identity import Record, is_rounded_copy, records_in, twins
from tdsc.store.tables import DATED_RECORDS

_PRECISIONS = ["day", "minute", "second", None]
_TIME = pa.struct(map(DATED_RECORDS.field, ["created_at", "utc_offset", "time_precision", "day"]))
_VERDICTS = pa.schema(
    {"row": pa.int64(), "fate": pa.string(), "is_known": pa.bool_(), "new_time": _TIME}
)
_MAY_BE_CONTESTED = """
    select true from undecided group by post_id
    having count(*) > 1
        or bool_or(len(edit_ids) > 0 or id_is_rounded or starts_with(post_id, 'derived-'))
    limit 1
"""


def match(database: Database) -> None:
    """Give a verdict to each record that repeats another, or has another of its post beside it.

    The contested records are taken a page at a time, so that they need not fit in memory.
    """
    if not database.rows(_MAY_BE_CONTESTED):
        return
    database.run(sql("contested"))
    [(count,)] = database.rows("select count(*) from contested where day in (from own_days)")
    pages = -(-count // ROWS_IN_A_BATCH)
    for page in range(pages):
        database.run(f"""
            create or replace table asked as select row from contested
            where day in (from own_days) and hash(post_id) % {pages} = {page}
        """)
        verdicts = list(_verdicts(database.table(sql("best_first"))))
        database.insert("verdicts", pa.Table.from_pylist(verdicts, _VERDICTS))


def _verdicts(table: pa.Table) -> Iterator[dict[str, Any]]:
    """From records with the best first. A winner `moves` to the time of a surer record."""
    ranked = records_in(table)
    rows, origins, is_asked = (table[name].to_pylist() for name in ("row", "origin", "is_asked"))
    times = table.select(_TIME.names)
    for rank, others in _settled(twins(ranked), ranked).items():
        # What a stored loser lost to may lie on a day that is out of sight.
        if not is_asked[rank] or origins[rank] == "lost":
            continue
        if origins[rank] == "won":  # only what is new can change what was decided
            others = {other for other in others if origins[other] == "staged"}
        if min(others, default=rank) < rank:
            yield {"row": rows[rank], "fate": "loses", "is_known": False}
            continue
        record = ranked[rank]
        is_known = any(
            origins[x] == "won" and ranked[x].text_hash == record.text_hash for x in others
        )
        # An edit that came with no history has the time of the edit.
        timed = [x for x in sorted(others) if ranked[x].post_id not in record.edit_ids]
        surest = max([rank, *timed], key=lambda x: _sureness_of_time(ranked[x]))
        if ranked[surest].seconds != record.seconds:
            [time] = times.slice(surest, 1).to_pylist()
            yield {"row": rows[rank], "fate": "moves", "is_known": is_known, "new_time": time}
        elif is_known:
            yield {"row": rows[rank], "fate": "wins", "is_known": True}


def _settled(found: dict[int, set[int]], ranked: list[Record]) -> dict[int, set[int]]:
    """A rounded id may be another post's whole one. So a known copy has only its original."""
    for copy in [place for place in found if ranked[place].id_is_rounded]:
        if originals := {x for x in found[copy] if is_rounded_copy(ranked[copy], of=ranked[x])}:
            for other in found[copy] - originals:
                found[other].discard(copy)
            found[copy] = originals
    return {place: others for place, others in found.items() if others}


def _sureness_of_time(record: Record) -> tuple[bool, int, bool, int]:
    """A time with a zone comes first, then an older format's, which may have had one."""
    precision = _PRECISIONS.index(record.time_precision)
    return record.is_zoned, precision, not record.edit_ids, record.seconds
