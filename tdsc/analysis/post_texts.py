"""Finds the texts of stored posts, in the store or in the inputs that its ledger lists.

A text in an input is recognised by its hash, which the store keeps for each post. So only the texts
of posts that are in the store can be found, and never that of a purged one.
"""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice

import pyarrow as pa

from tdsc.analysis.day_batches import attach_in_batches
from tdsc.analysis.votes import Votes
from tdsc.database import Database
from tdsc.readers.only_texts import first_day_in, texts_in
from tdsc.readers.source_file import Source
from tdsc.readers.table_cells import cells_in
from tdsc.records import short_hash, text_hash
from tdsc.store.history.ledger_inputs import inputs_of
from tdsc.text import without_surrogates

TEXTS_MATCHED_AT_ONCE = 30_000


def load_texts(votes: Votes, posts: str) -> list[str]:
    """Put the texts of some posts into the table `post_texts(day, post_id, language, text)`.

    `posts` is a query with their `day` and `post_id`. A text that cannot be had is null. Return the
    names of the inputs that were looked in and are gone or changed.
    """
    database, store = votes.database, votes.store
    database.run(f"""
        create or replace table wanted as select distinct day, post_id from ({posts});
        create or replace table post_texts (
            day varchar, post_id varchar, language varchar, text varchar,
            text_hash varchar, text_length int
        )
    """)
    days = [day for (day,) in database.rows("select distinct day from wanted order by day")]
    if not days:
        return []
    if store.settings.keep_text:
        table, columns = "posts", "post_id, text"
    else:
        table, columns = "records", "stored_id as post_id, text_hash, text_length"
    for _ in attach_in_batches(database, store, days, table):
        database.run(f"""
            insert into post_texts by name
            from (select day, language, {columns} from stored_{table})
            semi join wanted using (day, post_id)
        """)
    if store.settings.keep_text:
        return []
    sources, lost_files = inputs_of(store)
    _fill_from_inputs(database, sources)
    return lost_files


def _fill_from_inputs(database: Database, sources: list[Source]) -> None:
    """Read the inputs in turn, until every row of `post_texts` has its text.

    The cells of tables are tried first, as that is quick. The texts still lacking stand in other
    formats or needed repair, and are looked for by the full rules of reading.
    """
    database.run("""
        create or replace table lacking as
        select distinct day, text_hash, text_length from post_texts;
        create or replace table found (text_hash varchar, text_length int, text varchar)
    """)
    first_days = [first_day_in(source) for source in sources]
    for read in (cells_in, texts_in):
        days = [day for (day,) in database.rows("select distinct day from lacking order by day")]
        if days and sources:
            in_order = _likeliest_first(sources, first_days, days)
            _keep_lacking(database, chain.from_iterable(map(read, in_order)))
    database.run("""
        create or replace table post_texts as select day, post_id, language, found.text
        from post_texts left join found using (text_hash, text_length);
        drop table found
    """)


def _keep_lacking(database: Database, texts: Iterator[str]) -> None:
    """Add to the table `found` those texts that are `lacking`, and stop when none is.

    The length must match as well as the hash, which ignores outer spaces, or the offsets of a
    post's mentions would not fit the text.
    """
    lengths = {length for (length,) in database.rows("select distinct text_length from lacking")}
    while batch := list(islice(texts, TEXTS_MATCHED_AT_ONCE)):
        candidates = [text for text in batch if len(text) in lengths]
        if not candidates:
            continue
        database.create("read", _with_hashes(candidates))
        database.run("""
            insert into found select text_hash, text_length, min(text)
            from read semi join lacking using (text_hash, text_length) group by all;
            delete from lacking where (text_hash, text_length) in (
                select text_hash, text_length from read
            )
        """)
        if not database.rows("from lacking limit 1"):
            return


def _with_hashes(texts: list[str]) -> pa.Table:
    """Return the texts with their hashes and lengths."""
    texts = list(map(without_surrogates, texts))
    # Stores of formats 1 to 3 hashed a text with its outer spaces and its own line breaks.
    untidy = [text for text in texts if text != text.strip() or "\r\n" in text]
    hashes = [*map(text_hash, texts), *map(short_hash, untidy)]
    texts += untidy
    return pa.table({"text_hash": hashes, "text_length": list(map(len, texts)), "text": texts})


def _likeliest_first(
    sources: list[Source], first_days: list[str | None], days: list[str]
) -> list[Source]:
    """Sort the inputs by how likely they are to have posts of these days, which are in order.

    Most files hold a stretch of time from their first post's day on, so those that start last
    before one of the days come first. The others follow by their distance from the days.
    """
    starts = [first_day or days[0] for first_day in first_days]
    in_order = sorted(starts)
    likely = {in_order[max(bisect_right(in_order, day) - 1, 0)] for day in days}
    first, last = date.fromisoformat(days[0]), date.fromisoformat(days[-1])

    def rank(place: int) -> tuple[bool, int]:
        start = date.fromisoformat(starts[place])
        return starts[place] not in likely, max((first - start).days, (start - last).days, 0)

    return [sources[place] for place in sorted(range(len(sources)), key=rank)]
