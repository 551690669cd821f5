"""Writes the new files of the days that a merge changes, as drafts for the run's commit.

Each step has a task for each part of a group of days:

1. Read a share of the files, and send each row to the part that has its post's id.
2. Put that part's posts together. Send them on by time, their votes by target, and the hashes of
   their ids by value.
3. Write that part's piece of each file.

Last, a task for each file joins its pieces, so that a table has one file a day.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.database import open_database
from tdsc.identity.record_columns import DATED_RECORDS, UNKNOWN_AUTHOR
from tdsc.identity.verdicts import are_new_posts, with_columns
from tdsc.store.daily_sentiment import SENTIMENT_ORDER, sentiment_by_day, votes_query
from tdsc.store.day_tasks import MapTasks
from tdsc.store.days_in_duckdb import split_by_day
from tdsc.store.manifest import Digest
from tdsc.store.merging.day_files import as_piece, join_pieces, mentions_of, rows_by_table
from tdsc.store.merging.day_group import DayGroup
from tdsc.store.merging.id_index import INDEX, INDEXED_COLUMNS, distinct_hashes, index_of
from tdsc.store.merging.merged_records import (
    ById,
    ids_without_suffix,
    read_share,
    stored_tables,
    winners_and_losers,
)
from tdsc.store.merging.parts import (
    ByteRange,
    Parcel,
    Parts,
    by_part,
    discard,
    in_threads,
    joined,
    opened,
    order_by,
    received,
)
from tdsc.store.merging.shares import Share, shares_of
from tdsc.store.merging.staging import STAGED
from tdsc.store.paths import day_file
from tdsc.store.reader import Store
from tdsc.store.tables import PROBABILITIES, TABLES

SAMPLES_OF_A_PART = 500
"""The parts by time are cut from a sample this large, which makes them equal within about 10%."""

_TIME_ORDER = ["day", "created_at", "sort_id"]
_TO_WRITE = pa.schema(
    [*DATED_RECORDS, *map(STAGED.field, ["mentions", "text"]), ("row", pa.int64())]
).append(pa.field("sort_id", pa.string()))
"""A record as it will be stored. `sort_id` is a post's id in the tables, or a duplicate's own."""

_HASHES = pa.schema([("day", pa.string()), *INDEX])

_Pieces = dict[tuple[str, str], bytes | ByteRange]
"""One part's piece of each file to which it has rows, by table and day."""


class NewMentions(NamedTuple):
    """Some new posts of one `day`: how many are `without_target`, and the others' `mentions`.

    `confidence` is the sum, over those mentions, of their label's probability.
    """

    day: str
    without_target: int
    mentions: int
    confidence: float


class Written(NamedTuple):
    """The size and hash of each new file by its name, and counts of the new posts' mentions."""

    drafts: dict[str, Digest]
    new_mentions: list[NewMentions]


class _ToWrite(NamedTuple):
    """Parcels of records by time, of hashes by value, and of votes and mentions by target."""

    records: list[Parcel]
    hashes: list[Parcel]
    votes: list[Parcel]
    mentions: list[Parcel]


class _Assembled(NamedTuple):
    """What a task has `sent` on of one part's posts, and what the whole group must know of them."""

    sent: _ToWrite
    days_with_authors: list[str]
    new_mentions: list[NewMentions]


def write_days(store: Store, group: DayGroup, map_tasks: MapTasks) -> Written:
    """Write the new files of a group's days to the run's folder, ready for the commit.

    The group's related days are those from which posts have moved to its own. A day with no posts
    gets no `posts`, `mentions` or `target_sentiment`. A second call writes the same.
    """
    parts = group.parts(store)
    with shares_of(store, group, stored_tables(store), map_tasks) as shares:
        sent, samples = zip(*map_tasks(partial(_send_by_id, parts, group), shares), strict=True)
    by_id = list(map(ById, *map(by_part, zip(*sent, strict=True))))

    assemble = partial(_assemble_part, parts, group.days, _boundaries(parts, samples))
    assembled: list[_Assembled] = list(map_tasks(assemble, by_id))
    discard(*(parcels for part in by_id for parcels in part))
    to_write = list(map(_ToWrite, *map(by_part, zip(*(x.sent for x in assembled), strict=True))))

    days_with_authors = {day for part in assembled for day in part.days_with_authors}
    pieces: list[_Pieces] = [
        *map_tasks(partial(_write_pieces, parts), to_write),
        *map_tasks(partial(_write_sentiment, parts, days_with_authors), to_write),
    ]
    discard(*(parcels for part in to_write for parcels in part))

    drafts = dict(map_tasks(partial(_join_pieces, store), _pieces_by_file(pieces)))
    discard(*(part.values() for part in pieces))
    return Written(drafts, [counts for part in assembled for counts in part.new_mentions])


def _send_by_id(parts: Parts, group: DayGroup, share: Share) -> tuple[ById, pa.Table]:
    """Read a share of a group's files and send its rows to their parts. Also return a sample."""
    tables = read_share(parts.store, group, share)
    sent = ById(*(parts.send_by_hash(rows, ids_without_suffix(rows)) for rows in tables))
    records, verdicts, *_ = tables
    return sent, _sample_of_times(group, records, verdicts)


def _sample_of_times(group: DayGroup, records: pa.Table, verdicts: pa.Table) -> pa.Table:
    """Return a sample of the days, times and ids under which these records will be stored."""
    moves = verdicts.filter(verdicts["new_time"].is_valid()).flatten()
    times = pa.concat_tables(
        rows.select([f"{prefix}day", f"{prefix}created_at", "post_id"]).rename_columns(_TIME_ORDER)
        for rows, prefix in ((records, ""), (moves, "new_time."))
    )
    step = max(group.posts_in_a_part // SAMPLES_OF_A_PART, 1)
    sample = times.take(np.arange(0, len(times), step))
    return sample.filter(pc.is_in(sample["day"], pa.array(group.days, pa.string())))


def _boundaries(parts: Parts, samples: Sequence[pa.Table]) -> pa.Table:
    """Return the times and ids at which to cut the sampled records into parts of equal size."""
    sample = pa.concat_tables(samples)
    if not len(sample):
        return sample
    places = np.arange(1, parts.count) * len(sample) // parts.count
    return sample.take(order_by(sample, *_TIME_ORDER).take(places))


def _assemble_part(parts: Parts, days: list[str], boundaries: pa.Table, part: ById) -> _Assembled:
    """Put together one part's posts and duplicates, and send them to the tasks that write them."""
    winners, losers = winners_and_losers(days, part)
    records = pa.concat_tables([winners, losers]) if len(losers) else winners
    records = records.append_column(
        "sort_id", pc.coalesce(records["stored_id"], records["post_id"])
    )
    hashes = _hashes_by_day(records)
    # Hashes are spread evenly, so equal ranges of their highest bits have about as many.
    ranges = ((hashes["hash"].to_numpy() >> 48) + 2**15) * parts.count >> 16
    mentions = mentions_of(winners, "day")
    votes = _votes_of(winners, mentions)
    sent = _ToWrite(
        parts.send_by_range(records.select(_TO_WRITE.names), boundaries),
        parts.send(hashes, ranges),
        parts.send_by_hash(votes, votes["target"]),
        parts.send_by_hash(mentions.select(["day", "target", "target_type"]), mentions["target"]),
    )
    with_authors = winners["day"].filter(pc.not_equal(winners["author_key"], UNKNOWN_AUTHOR))
    return _Assembled(sent, with_authors.unique().to_pylist(), _new_mentions(winners, mentions))


def _hashes_by_day(records: pa.Table) -> pa.Table:
    """Return the hashes that these records give to the index of their day."""
    indexed = records.select([*INDEXED_COLUMNS, "day"]).sort_by("day")
    tables = []
    for day, rows in split_by_day([indexed]):
        hashes = index_of(rows)["hash"]
        tables.append(pa.table([pa.repeat(day, len(hashes)), hashes], schema=_HASHES))
    return joined(tables, _HASHES)


def _votes_of(winners: pa.Table, mentions: pa.Table) -> pa.Table:
    """Return each of these posts' votes, which are their labels for the targets that they name."""
    if not len(mentions):
        return mentions
    posts = winners.select(["day", "stored_id", "author_key", "copy_hash", "is_retweet"])
    with open_database() as database:
        database.create("posts", posts.rename_columns({"stored_id": "post_id"}))
        database.create("mentions", mentions.select(["day", "post_id", "target", *PROBABILITIES]))
        return database.table(votes_query())


def _new_mentions(winners: pa.Table, mentions: pa.Table) -> list[NewMentions]:
    """Count the mentions of those posts that the store lacked, by the day on which they came."""
    is_new = are_new_posts(winners)
    posts = mentions["post"].to_numpy()
    highest = pc.max_element_wise(*mentions.select(PROBABILITIES).columns).to_numpy()
    counts = np.bincount(posts, minlength=len(winners))[is_new]
    confidences = np.bincount(posts, highest, minlength=len(winners))[is_new]
    days = winners["first_day"].filter(is_new).combine_chunks().dictionary_encode()
    sums = [np.bincount(days.indices, values) for values in (counts == 0, counts, confidences)]
    return [
        NewMentions(day, int(without_target), int(count), float(confidence))
        for day, without_target, count, confidence in zip(
            days.dictionary.to_pylist(), *sums, strict=True
        )
    ]


def _write_pieces(parts: Parts, part: _ToWrite) -> _Pieces:
    """Write one part's pieces of each day's `records`, `posts`, `mentions` and index."""
    records = received(part.records, _TO_WRITE)
    records = records.take(order_by(records, *_TIME_ORDER, "stored_id", "record_hash", "row"))
    tables = {}
    for day, of_day in split_by_day([records]):
        for table, rows in rows_by_table(parts.store, of_day).items():
            tables[table, day] = rows
    for day, rows in split_by_day([received(part.hashes, _HASHES).sort_by("day")]):
        tables["index", day] = pa.table([distinct_hashes([rows["hash"].to_numpy()])], schema=INDEX)
    return _as_pieces(parts, tables)


def _write_sentiment(parts: Parts, days_with_authors: Collection[str], part: _ToWrite) -> _Pieces:
    """Write the rows of each day's `target_sentiment` for one part's targets.

    One target may have a large share of all votes. So they go into DuckDB, which spills to disk.
    """
    if not any(part.votes):
        return {}
    days = pa.array(days_with_authors, pa.string())
    with open_database() as database:
        for number, votes in enumerate(opened(part.votes)):
            # The task that made the votes saw only some of the day's authors.
            votes = with_columns(votes, day_has_authors=pc.is_in(votes["day"], days))
            (database.insert if number else database.create)("votes", votes)
        for number, mentions in enumerate(opened(part.mentions)):
            (database.insert if number else database.create)("mentions", mentions)
        by_day = split_by_day([sentiment_by_day(database, parts.store.correction)])
    return _as_pieces(parts, {("target_sentiment", day): rows for day, rows in by_day})


def _as_pieces(parts: Parts, tables: dict[tuple[str, str], pa.Table]) -> _Pieces:
    """Write each of these tables that has rows as a piece of its file."""
    files = [file for file, rows in tables.items() if len(rows)]
    pieces = parts.keep_bytes(in_threads(as_piece, [tables[file] for file in files]))
    return dict(zip(files, pieces, strict=True))


def _pieces_by_file(pieces: list[_Pieces]) -> list[tuple[str, str, list[bytes | ByteRange]]]:
    """Return the table, the day and the pieces in order of each file to write.

    A day that has posts gets a file of each of `TABLES`, even one with no rows.
    """
    by_file = defaultdict[tuple[str, str], list[bytes | ByteRange]](list)
    for part in pieces:
        for file, piece in part.items():
            by_file[file].append(piece)
    days_with_posts = [day for table, day in by_file if table == "posts"]
    files = {*by_file, *((table, day) for table in TABLES for day in days_with_posts)}
    return [(table, day, by_file[table, day]) for table, day in sorted(files)]


def _join_pieces(
    store: Store, file: tuple[str, str, list[bytes | ByteRange]]
) -> tuple[str, Digest]:
    """Join the pieces of one day's file into a draft, and return its name, size and hash."""
    table, day, pieces = file
    contents = (piece.read() if isinstance(piece, ByteRange) else piece for piece in pieces)
    with TemporaryDirectory(prefix="tdsc-") as folder:
        local = Path(folder) / "draft.parquet"
        with local.open("wb") as target:
            if not pieces:
                target.write(as_piece(store.schemas[table].empty_table()))
            elif len(pieces) == 1:
                target.write(next(contents))
            else:
                # The pieces of `target_sentiment` are by target, and all others follow in order.
                order = SENTIMENT_ORDER if table == "target_sentiment" else None
                join_pieces(contents, target, order)
        name = day_file(table, day)
        return name, store.draft(name, local)
