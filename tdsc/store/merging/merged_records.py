"""Puts together a part's records as they are after the merge, each post with its mentions and text.

The parts are by id here. A record, its verdict, its stored mentions and text, the record whose
scores it reuses, and the posts from which a suffix must tell it apart all have the same one.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import as_mask, is_among
from tdsc.identity.verdicts import (
    IN_A_MERGE,
    TIME,
    are_repeated,
    has_fate,
    has_origin,
    in_schema,
    with_columns,
    with_final_fates,
    with_verdicts,
)
from tdsc.records import short_hash
from tdsc.store.merging.day_group import DayGroup
from tdsc.store.merging.decide_days import SAVED_VERDICTS
from tdsc.store.merging.parts import Parcel, joined, opened, received
from tdsc.store.merging.shares import Share
from tdsc.store.merging.staging import MENTION_FIELDS, STAGED
from tdsc.store.reader import Store
from tdsc.store.tables import SHARED_ID_MARK

_STAGED_COLUMNS = ["is_scored", "mentions", "text"]
_POST_ID, _DAY = map(IN_A_MERGE.field, ["post_id", "day"])
_SUFFIXES = f"({SHARED_ID_MARK}[0-9a-f]{{8}})+$"


class ById(NamedTuple):
    """Parcels of each kind of row that a day is written from."""

    records: list[Parcel]
    verdicts: list[Parcel]
    stored_mentions: list[Parcel]
    stored_texts: list[Parcel]


_RECORDS = pa.schema([*IN_A_MERGE, *map(STAGED.field, _STAGED_COLUMNS)])
_STORED_MENTIONS = pa.schema([_POST_ID, *MENTION_FIELDS, _DAY])
_STORED_TEXTS = pa.schema([_POST_ID, STAGED.field("text"), _DAY])


def stored_tables(store: Store) -> list[str]:
    """Return the stored tables that a day is written anew from."""
    return ["records", "mentions", "posts"] if store.settings.keep_text else ["records", "mentions"]


def read_share(store: Store, group: DayGroup, share: Share) -> list[pa.Table]:
    """Read a share of all that a group's days are written from, in the order of `ById`."""
    records = share.records(store, group, _STAGED_COLUMNS)
    days = pa.array(group.all_days, pa.string())
    verdicts = (rows.filter(pc.is_in(rows["day"], days)) for rows in opened(share.verdicts))
    return [
        joined((in_schema(rows, _RECORDS) for rows in records), _RECORDS),
        joined(verdicts, SAVED_VERDICTS),
        share.stored_rows(store, "mentions", _STORED_MENTIONS),
        share.stored_rows(store, "posts", _STORED_TEXTS),
    ]


def ids_without_suffix(rows: pa.Table) -> pa.ChunkedArray:
    """Return each row's `post_id`, less anything that may be the suffix of a shared id."""
    ids = rows["post_id"]
    has_suffixes = pc.any(pc.match_substring(ids, SHARED_ID_MARK)).as_py()
    return pc.replace_substring_regex(ids, _SUFFIXES, "") if has_suffixes else ids


def winners_and_losers(days: list[str], part: ById) -> tuple[pa.Table, pa.Table]:
    """Return the record that stands for each of a part's posts on these days, and the duplicates.

    A winner has the surest time that any record of its post has, its `mentions`, any kept `text`,
    and its id in the tables as `stored_id`. `first_day` is the day that it had before it moved.
    """
    records = received(part.records, _RECORDS)
    records = _with_stored_mentions(records, received(part.stored_mentions, _STORED_MENTIONS))
    records = _with_stored_texts(records, received(part.stored_texts, _STORED_TEXTS))
    verdicts = received(part.verdicts, SAVED_VERDICTS).drop_columns(["post_id", "day"])
    records = with_final_fates(with_verdicts(records, verdicts))
    records = records.append_column("first_day", records["day"])

    own_days = pa.array(days, pa.string())
    new_days = pc.coalesce(pc.struct_field(records["new_time"], "day"), records["day"])
    wins = has_fate(records, "wins", "moves") & ~has_origin(records, "earlier")
    wins &= is_among(new_days, own_days)
    winners = records if wins.all() else records.filter(wins)
    winners = _with_unique_ids(_with_new_times(_with_reused_scores(winners, records)))

    # A record that moves also stays where it was, as a loser, to be known if it comes again.
    losers = records.filter(
        has_fate(records, "loses", "moves") & is_among(records["day"], own_days)
    )
    left_out = ["stored_id", "mentions", "text"]
    return winners, in_schema(losers.drop_columns(left_out), winners.schema)


def qualified_ids(records: pa.Table) -> list[str]:
    """Return each record's id with the suffix that it gets where posts of a day share the id.

    Two posts with no author may agree in all else, and then a column `repeat` numbers them.
    """
    rows = records.select(["post_id", "platform", "record_hash", "created_at"]).to_pylist()
    repeats = records["repeat"].to_pylist() if "repeat" in records.column_names else [0] * len(rows)
    ids = []
    for row, repeat in zip(rows, repeats, strict=True):
        parts = [str(value) for value in row.values()]
        if repeat:
            parts.append(str(repeat))
        suffix = short_hash(str(parts))[:8]
        ids.append(row["post_id"] + SHARED_ID_MARK + suffix)
    return ids


def _with_day(rows: pa.Table, column: str) -> pa.ChunkedArray:
    """Return each row's day and its value in a column as one text, to look rows up by both."""
    return pc.binary_join_element_wise(rows["day"], rows[column], "")


def _with_stored_mentions(records: pa.Table, mentions: pa.Table) -> pa.Table:
    """Give each stored post the list of its rows in the stored table `mentions`."""
    has_won = has_origin(records, "won")
    if not has_won.any():
        return records
    owners = pc.index_in(_with_day(mentions, "post_id"), _with_day(records, "stored_id"))
    order = pc.sort_indices(owners)[: len(owners) - owners.null_count]
    in_order = mentions.select([field.name for field in MENTION_FIELDS]).take(order)
    sizes = np.bincount(owners.drop_null().to_numpy(), minlength=len(records))
    items = pa.StructArray.from_arrays(
        [column.combine_chunks() for column in in_order.columns], fields=MENTION_FIELDS
    )
    offsets = np.append(0, sizes.cumsum()).astype(np.int32)
    lists = pa.ListArray.from_arrays(offsets, items, _RECORDS.field("mentions").type)
    return _with_values(records, "mentions", has_won, lists.filter(has_won))


def _with_stored_texts(records: pa.Table, texts: pa.Table) -> pa.Table:
    """Give each stored post the text that the stored table `posts` has kept of it."""
    if not len(texts):
        return records
    found = pc.index_in(_with_day(records, "stored_id"), _with_day(texts, "post_id"))
    return with_columns(records, text=pc.coalesce(records["text"], texts["text"].take(found)))


def _with_reused_scores(winners: pa.Table, records: pa.Table) -> pa.Table:
    """Give each new post that the model has skipped the mentions of a record that has its scores.

    That is one with its day, id, author and text. New scores come before the store's, which may
    follow older rules: a staged record has the higher `row`.
    """
    is_unscored = has_origin(winners, "staged") & ~as_mask(winners["is_scored"].fill_null(False))
    if not is_unscored.any():
        return winners
    has_scores = has_origin(records, "won") | as_mask(records["is_scored"].fill_null(False))
    scored = records.select(["day", "record_hash", "row", "mentions"]).filter(has_scores)
    scored = scored.sort_by([("row", "descending")])
    wanted = _with_day(winners, "record_hash").filter(is_unscored)
    found = pc.index_in(wanted, _with_day(scored, "record_hash"))
    if found.null_count:
        raise RuntimeError(
            "An input file changed while it was being read. Nothing was stored. "
            "Run the same command again."
        )
    return _with_values(winners, "mentions", is_unscored, scored["mentions"].take(found))


def _with_new_times(winners: pa.Table) -> pa.Table:
    """Give each post that moves the surer time that its verdict has."""
    moves = has_fate(winners, "moves")
    if not moves.any():
        return winners
    times = {name: pc.struct_field(winners["new_time"], name) for name in TIME.names}
    columns = {name: pc.if_else(moves, times[name], winners[name]) for name in times}
    return with_columns(winners, **columns)


def _with_unique_ids(winners: pa.Table) -> pa.Table:
    """Give each post its `stored_id`, which has a suffix if posts of its day share its id.

    The tables `posts` and `mentions` join on that id.
    """
    winners = with_columns(winners, stored_id=winners["post_id"])
    is_shared = are_repeated(_with_day(winners, "post_id"))
    if not is_shared.any():
        return winners
    shared = winners.select(["post_id", "platform", "record_hash", "created_at"]).filter(is_shared)
    alike = list(zip(*(column.to_pylist() for column in shared.columns), strict=True))
    places = winners["places"].filter(is_shared).to_pylist()
    rows = winners["row"].filter(is_shared).to_pylist()
    seen = Counter[tuple]()
    repeats = [0] * len(shared)
    for index in sorted(range(len(shared)), key=lambda index: (places[index] or [], rows[index])):
        repeats[index] = seen[alike[index]]
        seen[alike[index]] += 1
    ids = qualified_ids(shared.append_column("repeat", pa.array(repeats)))
    return _with_values(winners, "stored_id", is_shared, pa.array(ids, pa.string()))


def _with_values(
    rows: pa.Table, column: str, applies: np.ndarray, values: pa.Array | pa.ChunkedArray
) -> pa.Table:
    """Replace a column's value in each row that `applies` marks, by the next of `values`."""
    new = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
    indices = np.arange(len(rows))
    indices[applies] = len(rows) + np.arange(len(values))
    both = pa.chunked_array([*rows[column].chunks, *new])
    return with_columns(rows, **{column: both.take(indices)})
