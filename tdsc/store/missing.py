"""Looks for each post of an old store in a new one."""

from collections.abc import Collection
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.records import OpenLine
from tdsc.store.days import read_records
from tdsc.store.identity import neighbours, records_in, twins
from tdsc.store.index import days_naming
from tdsc.store.layout import Store
from tdsc.store.manifest import Day
from tdsc.store.matching import all_ids, has_id_in, is_among
from tdsc.store.merge import Exclusions
from tdsc.store.purges import Purges
from tdsc.store.tables import UNKNOWN_AUTHOR


class Search:
    """A post is not missed if the new store has purged it, or does not score its language."""

    def __init__(
        self,
        old: Store,
        new: Store,
        has_same_key: bool,
        languages: Collection[str],
        cut_lines: list[OpenLine],
    ) -> None:
        self.old, self.new, self.has_same_key, self.languages = old, new, has_same_key, languages
        self.exclusions = Exclusions([], Purges.read(new), cut_lines)
        self.new_records = lru_cache(maxsize=3)(partial(read_records, new))

    def missing_on(self, day: str) -> pa.ChunkedArray:
        """The `stored_id` of each post of the old store's day that the new one lacks."""
        posts = read_records(self.old, day).filter(pc.field("stored_id").is_valid())
        if self.languages:
            language = pc.field("language")
            posts = posts.filter(language.is_null() | language.isin(list(self.languages)))
        if not self.has_same_key:
            place = posts.column_names.index("author_key")
            posts = posts.set_column(place, "author_key", pa.repeat(UNKNOWN_AUTHOR, len(posts)))
        near = pa.concat_tables(map(self.new_records, neighbours(day)))
        posts = posts.filter(~is_among(_exactly(posts), _exactly(near)))
        posts = posts.filter(~(self.exclusions.purges.holds(posts) | self.exclusions.is_cut(posts)))
        posts = posts.filter(~self._are_among(posts, near))
        for other in days_naming(self.new, all_ids(posts).to_pylist()).difference(neighbours(day)):
            posts = posts.filter(~self._are_among(posts, read_records(self.new, other)))
        return posts["stored_id"]

    def shortfall_on(self, day: str) -> int:
        """For a day that cannot be read, how many fewer posts the new store has."""
        own = self.new.manifest.days.get(day, Day(0, []))
        return max(self.old.manifest.days[day].posts - own.posts, 0)

    def _are_among(self, posts: pa.Table, records: pa.Table) -> np.ndarray:
        shares = has_id_in(records, all_ids(posts)) | is_among(
            records["text_hash"], posts["text_hash"]
        )
        both = pa.concat_tables([posts, records.filter(shares)])
        rows, lengths, size = records_in(both), both["text_length"].to_numpy(), len(posts)
        found = np.zeros(size, bool)
        for place, others in twins(rows).items():
            if place < size:  # where the text was kept, a shorter one is not good enough
                least = lengths[place] * self.old.settings.keep_text
                found[place] = any(x >= size and lengths[x] >= least for x in others)
        # The id that is derived from a bare date changes with the store's time zone.
        known = {(x.text_hash, x.as_written, x.author_key) for x in rows[size:] if not x.has_id}
        known |= {(text, time, UNKNOWN_AUTHOR) for text, time, _ in known}
        dated = [not x.has_id and (x.text_hash, x.as_written, x.author_key) in known for x in rows]
        return found | np.array(dated[:size], bool)


def _exactly(records: pa.Table) -> pa.ChunkedArray:
    times = records["created_at"].cast(pa.int64()).cast(pa.string())
    platforms = records["platform"].fill_null("")
    return pc.binary_join_element_wise(records["record_hash"], times, platforms, " ")
