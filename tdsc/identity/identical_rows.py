"""Numbers the records that only their label tells apart, for `without_id.py` to count by.

A record with no author and no trusted id is anonymous. It has `places`: how many rows of its file
have its text and come first, within its second, its minute and its day. Null stands for all zeros.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.arrow_masks import as_mask, is_among
from tdsc.database import open_database, read_sql
from tdsc.identity.purge_list import Purges
from tdsc.identity.record import Record, records_in
from tdsc.identity.record_columns import RECORDS, UNKNOWN_AUTHOR
from tdsc.identity.verdicts import are_repeated, has_origin
from tdsc.identity.without_id import TIME_UNITS, place_of
from tdsc.records import short_hash

_Slot = tuple[str, int, int]
"""A text's hidden hash, a unit of time, and which of those units a time is in."""


def places_of_staged(records: pa.Table) -> pa.Table | None:
    """Give numbers to this run's rows with no author or trusted id, to keep look-alikes apart.

    A row's `places` count the rows of its file that have its text and come before it, within its
    second, its minute and its day. Return each `row` with its `places`, if any has some. A row that
    is the first with its text and time is left out.
    """
    is_staged = has_origin(records, "staged")
    has_no_author = as_mask(pc.equal(records["author_key"], UNKNOWN_AUTHOR))
    is_anonymous = is_staged & has_no_author & ~as_mask(records["is_trusted"])
    texts = records["text_hash"]
    if not is_anonymous.any():
        return None
    alike = records.filter(is_staged & is_among(texts, texts.filter(is_anonymous)))
    alike = alike.filter(are_repeated(alike["text_hash"]))
    if not len(alike):
        return None
    with open_database() as database:
        database.create("staged", alike)
        placed = database.table(read_sql("identity/sql/placed.sql"))
    return placed.cast(pa.schema(map(records.field, placed.column_names)))


def with_places(records: pa.Table, read_purges: Callable[[], Purges]) -> pa.Table:
    """Give numbers to a day's posts with no author or trusted id, to keep look-alikes apart.

    Return the records with those numbers in `places`. The posts' order in their input files is not
    known, so each takes the lowest number that no other post with its text and time has, whether
    that is stored or purged.
    """
    is_post = pc.field("stored_id").is_valid()
    is_anonymous = ~pc.field("is_trusted") & (pc.field("author_key") == UNKNOWN_AUTHOR)
    texts = records.filter(is_post & is_anonymous)["text_hash"].unique()
    if not len(texts):
        return records
    numbered = records.append_column("row", pa.arange(0, len(records)))
    with_those_texts = numbered.filter(is_among(records["text_hash"], texts)).filter(is_post)
    posts = [
        post._replace(text_hash=short_hash(post.text_hash)) for post in records_in(with_those_texts)
    ]
    identified = [post for post in posts if not post.is_anonymous]
    purged = read_purges().fingerprints_with_texts({post.text_hash for post in posts})
    rows = with_those_texts["row"].to_pylist()
    anonymous = {row: post for row, post in zip(rows, posts, strict=True) if post.is_anonymous}
    places: list[list[int] | None] = [None] * len(records)
    for row, free_places in _first_free_places(anonymous, _places_taken([*identified, *purged])):
        places[row] = free_places if any(free_places) else None
    field = RECORDS.field("places")
    return records.set_column(
        RECORDS.get_field_index("places"), field, pa.array(places, field.type)
    )


def _first_free_places(
    posts_by_row: dict[int, Record], taken: dict[_Slot, set[int]]
) -> Iterator[tuple[int, list[int]]]:
    """Give each post the lowest numbers that no other post with its text and time has yet.

    Yield its row and three numbers, for its second, its minute and its day. Posts with the most
    precise time are served first, and of those the earliest.
    """

    def turn(row: int) -> tuple[int, int, str]:
        """Return the key that sorts a post into the order in which numbers are given out."""
        post = posts_by_row[row]
        return post.time_unit, post.seconds, post.post_id

    next_place: dict[_Slot, int] = defaultdict(int)
    for row in sorted(posts_by_row, key=turn):
        post = posts_by_row[row]
        places = []
        for unit in TIME_UNITS:
            slot = post.text_hash, unit, post.clock_time // unit
            free = next(place for place in count(next_place[slot]) if place not in taken[slot])
            places.append(free)
            next_place[slot] = free + 1
        yield row, places


def _places_taken(posts: list[Record]) -> dict[_Slot, set[int]]:
    """Return the numbers that these posts already use, for each text and second, minute or day.

    The numbers tell apart posts with the same text and time. A post with no trusted id and no
    author has its own, in `places`. The others take up the lowest numbers, one each.
    """
    taken: dict[_Slot, set[int]] = defaultdict(set)
    ids: dict[_Slot, set[str]] = defaultdict(set)
    authors: dict[_Slot, set[tuple[str, int]]] = defaultdict(set)
    for post in posts:
        for unit in TIME_UNITS:
            slots = {(post.text_hash, unit, seconds // unit) for seconds in post.times_without_zone}
            for slot in slots:
                if post.is_anonymous:
                    taken[slot].add(place_of(post, unit))
                elif post.is_trusted:
                    ids[slot].add(post.post_id)
                else:
                    authors[slot].add((post.author_key, post.seconds))
    for slot in {*ids, *authors}:
        taken[slot].update(range(len(ids[slot]) + len(authors[slot])))
    return taken
