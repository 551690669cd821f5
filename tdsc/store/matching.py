"""Chooses the record that stands for each post.

A record counts unless a better one is of the same post. That depends only on the set of records,
and on none far away, so the order of runs does not matter and each day can be decided by itself.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.ids import DERIVED
from tdsc.store.identity import Record, is_rounded_copy, records_in, twins
from tdsc.store.tables import RECORDS, UNKNOWN_AUTHOR

WON_BEFORE, STAGED_NOW, LOST_BEFORE = range(3)
FATES = ("wins", "moves", "loses", "repeats")

_COMPARED = [name for name in RECORDS.names if name not in ("edit_ids", "stored_id")]
_PRECISIONS = ["day", "minute", "second", None]


class Matches(NamedTuple):
    """By row. A winner that `moves` takes the time of its row in `time_from`, which is surer.

    A winner `is_new` if the store has neither its post nor its text for that post.
    """

    fates: np.ndarray
    is_new: np.ndarray
    time_from: dict[int, int]


def match(records: pa.Table, origins: np.ndarray) -> Matches:
    """Of equal rows, all but the first are repeats."""
    numbered = records.select(_COMPARED).append_column("row", pa.arange(0, len(records)))
    firsts = numbered.group_by(_COMPARED).aggregate([("row", "min")])["row_min"].to_numpy()
    fates = np.full(len(records), "repeats", object)
    # What a stored loser lost to may lie on a day that is out of sight.
    fates[firsts] = np.where(origins[firsts] == LOST_BEFORE, "loses", "wins")
    matches = Matches(fates, (fates == "wins") & (origins == STAGED_NOW), {})
    rows = firsts[_may_have_twins(records.take(firsts))]
    rows = rows[_best_first(records.take(rows))]
    ranked, origin = records_in(records.take(rows)), origins[rows].tolist()
    for rank, others in _settled(twins(ranked), ranked).items():
        row, record = rows[rank], ranked[rank]
        if origin[rank] == WON_BEFORE:  # only what is new can change what was decided
            others = {other for other in others if origin[other] == STAGED_NOW}
        if fates[row] == "loses" or min(others, default=rank) < rank:
            fates[row], matches.is_new[row] = "loses", False
            continue
        if any(origin[x] == WON_BEFORE and ranked[x].text_hash == record.text_hash for x in others):
            matches.is_new[row] = False
        # An edit that came with no history has the time of the edit.
        timed = [x for x in sorted(others) if ranked[x].post_id not in record.edit_ids]
        surest = max([rank, *timed], key=lambda x: _sureness_of_time(ranked[x]))
        if ranked[surest].seconds != record.seconds:
            fates[row], matches.time_from[row] = "moves", rows[surest]
    return matches


def all_ids(records: pa.Table) -> pa.Array:
    """The id of every version of these records' posts."""
    edits = pc.list_flatten(records["edit_ids"])
    return pa.concat_arrays([records["post_id"].combine_chunks(), edits.combine_chunks()])


def has_id_in(records: pa.Table, ids: pa.Array) -> np.ndarray:
    """Whether any version's id is among `ids`."""
    # The lookup table is built from the second argument, and a day may have the fewer ids.
    ids = ids.filter(pc.is_in(ids, all_ids(records))) if len(ids) > len(records) else ids
    found = pc.is_in(records["post_id"], ids).to_numpy().astype(bool)
    edits = records["edit_ids"].combine_chunks()
    found[edits.value_parent_indices().filter(pc.is_in(edits.flatten(), ids)).to_numpy()] = True
    return found


def is_among(column: pa.ChunkedArray, values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return pc.is_in(column, values).to_numpy().astype(bool)


def _may_have_twins(records: pa.Table) -> np.ndarray:
    """Those that share an id, or a text of which some record has no whole id."""
    ids = pc.value_counts(all_ids(records))
    shared_ids = ids.field("values").filter(pc.greater(ids.field("counts"), 1))
    kinds = pa.table(
        {
            "text": records["text_hash"],
            "no_id": pc.starts_with(records["post_id"], DERIVED),
            "rounded": records["id_is_rounded"],
            "zoned": records["utc_offset"].is_valid(),
            "precision": records["time_precision"],
        }
    )
    texts = kinds.group_by(kinds.column_names).aggregate([]).group_by("text")
    texts = texts.aggregate([([], "count_all"), ("no_id", "any"), ("rounded", "any")])
    is_mixed = (pc.field("count_all") > 1) & (pc.field("no_id_any") | pc.field("rounded_any"))
    mixed_texts = texts.filter(is_mixed)["text"]
    return has_id_in(records, shared_ids) | is_among(records["text_hash"], mixed_texts)


def _best_first(records: pa.Table) -> np.ndarray:
    """The latest version wins, then the longest text, then the smallest hash.

    The other keys make the choice certain, and prefer a whole value to one that was cut or lost.
    `record_hash` stands in for the author, whose key differs from store to store.
    """
    up, down = "ascending", "descending"
    edits = pc.list_value_length(records["edit_ids"])
    keys = [
        (edits, down),
        (pc.if_else(pc.greater(edits, 0), records["version_id"], ""), down),
        (records["text_length"], down),
        (records["text_hash"], up),
        (pc.starts_with(records["post_id"], DERIVED), up),
        (records["id_is_rounded"], up),
        (pc.equal(records["author_key"], UNKNOWN_AUTHOR), up),
        (records["platform"], up),  # a null comes last
        (records["language"], up),
        (pc.equal(records["time_precision"], "day").fill_null(False), up),
        (records["utc_offset"].is_valid(), down),
        (records["time_precision"].fill_null("unnoted"), down),
        (records["created_at"], down),
        (records["is_retweet"], down),
        (records["author_length"], down),
        (pc.utf8_length(records["kept"]), down),
        *((records[name], up) for name in ("kept", "record_hash", "retweet_of", "utc_offset")),
    ]
    return pc.sort_indices(
        pa.table({str(index): column for index, (column, _) in enumerate(keys)}),
        [(str(index), direction) for index, (_, direction) in enumerate(keys)],
    ).to_numpy()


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
