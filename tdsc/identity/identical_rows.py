"""Numbers the records that only their label tells apart, for `tally.py` to count by.

A record with no author and no trusted id has `places`: how many rows of its file have its text and
come first, within its second, its minute and its day.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import count

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.database import Database, read_sql
from tdsc.identity.by_id import Record, records_in
from tdsc.identity.purge_list import Purges, is_among
from tdsc.identity.record_columns import RECORDS, UNKNOWN_AUTHOR
from tdsc.identity.without_id import UNITS, place_of
from tdsc.records import short_hash

_Slot = tuple[str, int, int]
"""A text's hidden hash, a unit of time, and which of those units a time is in."""


def place_staged(database: Database) -> None:
    """Make the table `placed`, with the `places` of each `staged` row that is not the first."""
    if database.rows(
        "select 1 from staged where not is_trusted and author_key = 'unknown' limit 1"
    ):
        database.run(f"create table placed as {read_sql('identity/sql/placed.sql')}")
    else:
        database.run("create table placed (row bigint, places integer[])")


def with_places(records: pa.Table, read_purges: Callable[[], Purges]) -> pa.Table:
    """Give `places` to a day's stored posts whose files are not known, so that all stay apart.

    Each takes the first place that no other post has, whether that is stored or purged.
    """
    is_post = pc.field("stored_id").is_valid()
    is_anonymous = ~pc.field("is_trusted") & (pc.field("author_key") == UNKNOWN_AUTHOR)
    if not len(texts := records.filter(is_post & is_anonymous)["text_hash"].unique()):
        return records
    numbered = records.append_column("row", pa.arange(0, len(records)))
    alike = numbered.filter(is_among(records["text_hash"], texts)).filter(is_post)
    posts = [own._replace(text_hash=short_hash(own.text_hash)) for own in records_in(alike)]
    others = [post for post in posts if not post.is_anonymous]
    taken = _places_taken([*others, *read_purges().records_with({own.text_hash for own in posts})])
    places: list[list[int] | None] = [None] * len(records)
    rows = zip(posts, alike["row"].to_pylist(), strict=True)
    next_place: dict[_Slot, int] = defaultdict(int)
    for post, row in sorted(
        rows, key=lambda pair: (pair[0].unit, pair[0].seconds, pair[0].post_id)
    ):
        if not post.is_anonymous:
            continue
        own = []
        for unit in UNITS:
            slot = post.text_hash, unit, post.as_written // unit
            own.append(next(place for place in count(next_place[slot]) if place not in taken[slot]))
            next_place[slot] = own[-1] + 1
        places[row] = own if any(own) else None
    field = RECORDS.field("places")
    return records.set_column(
        RECORDS.get_field_index("places"), field, pa.array(places, field.type)
    )


def _places_taken(posts: list[Record]) -> dict[_Slot, set[int]]:
    """Return the places of anonymous posts. The others, with an id or an author, come first."""
    taken: dict[_Slot, set[int]] = defaultdict(set)
    ids: dict[_Slot, set[str]] = defaultdict(set)
    authors: dict[_Slot, set[tuple[str, int]]] = defaultdict(set)
    for post in posts:
        for unit in UNITS:
            for slot in {(post.text_hash, unit, seconds // unit) for seconds in post.readings}:
                if post.is_anonymous:
                    taken[slot].add(place_of(post, unit))
                elif post.is_trusted:
                    ids[slot].add(post.post_id)
                else:
                    authors[slot].add((post.author_key, post.seconds))
    for slot in {*ids, *authors}:
        taken[slot].update(range(len(ids[slot]) + len(authors[slot])))
    return taken
