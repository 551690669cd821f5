"""Looks for each post of an old store in a new one."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tdsc.database import Database, open_database
from tdsc.identity.by_id import all_ids, neighbours, records_in, twins
from tdsc.identity.record_columns import DATED_RECORDS, UNKNOWN_AUTHOR
from tdsc.identity.without_id import Tally
from tdsc.records import RULES_VERSION, OpenLine, short_hash
from tdsc.store.days import attach_days
from tdsc.store.id_index import days_naming
from tdsc.store.layout import Damaged, Store
from tdsc.store.manifest import Day
from tdsc.store.merge import Exclusions

_TAKEN_DOWN = ("[removed]", "[deleted]", "[ Removed by Reddit ]")
"""Older rules scored these as texts."""


class Missing(NamedTuple):
    """How many posts of some days the new store lacks, and whether the old one `has_texts`."""

    days: list[str]
    posts: int
    has_texts: bool


class Search(NamedTuple):
    """A post is not missed if the new store has purged it, or does not score its language."""

    old: Store
    new: Store
    has_same_key: bool
    languages: Collection[str]
    cut_lines: list[OpenLine]

    def count_missing(self, days: list[str]) -> list[Missing]:
        """A day that cannot be read lacks as many posts as it has more in the old store."""
        try:
            return [
                Missing(days, sum(map(len, self.missing_on(days))), self.old.settings.keep_text)
            ]
        except Damaged:
            if days[1:]:
                return [missing for day in days for missing in self.count_missing([day])]
            old, new = (x.manifest.days.get(days[0], Day(0, [])) for x in (self.old, self.new))
            return [Missing(days, max(old.posts - new.posts, 0), has_texts=False)]

    def missing_on(self, days: list[str]) -> Iterator[pa.Table]:
        """The records of the posts that the new store lacks, with `text` if the old one kept it."""
        exclusions = Exclusions([], self.new.read_purges(), self.cut_lines)
        near, has_texts = {other for day in days for other in neighbours(day)}, False
        with open_database() as database:
            for posts in self._without_an_equal(database, days, near):
                posts = posts.filter(~(exclusions.purges.holds(posts) | exclusions.is_cut(posts)))
                far = days_naming(self.new, all_ids(posts).to_pylist()) - near
                posts = posts.filter(~self._are_among(posts, self._alike(database, posts, far)))
                if len(posts) and self.old.settings.keep_text:
                    if not has_texts:
                        attach_days(database, self.old, "posts", days, name="old_posts")
                        has_texts = True
                    posts = _with_texts(database, posts)
                yield posts

    def _without_an_equal(
        self, database: Database, days: list[str], near: set[str]
    ) -> Iterator[pa.Table]:
        """Always in the same order, so that a task that is retried makes the same chunks."""
        attach_days(database, self.old, "records", days, name="old_records")
        attach_days(database, self.new, "records", near, name="near")
        database.create_list("languages", self.languages)
        database.create_list("taken_down", list(map(short_hash, _TAKEN_DOWN)))
        author = "author_key" if self.has_same_key else f"'{UNKNOWN_AUTHOR}'"
        is_wanted = "language is null or language in (from languages)" if self.languages else "true"
        stored = self.old.manifest.days
        database.create_list(
            "read_otherwise", (x for x in days if stored[x].rules != [RULES_VERSION])
        )
        for posts in database.batches(f"""
            -- Newer rules may read another text from the same row.
            with read_anew as (
                select (post_id, created_at, {author}) as own
                from near anti join old_records using (record_hash)
            )
            select * replace ({author} as author_key) from old_records
            anti join near on near.record_hash = old_records.record_hash
                and near.created_at = old_records.created_at
                and near.platform is not distinct from old_records.platform
            where stored_id is not null and ({is_wanted}) and text_hash not in (from taken_down)
                and not (
                    day in (from read_otherwise) and not is_trusted
                    and (post_id, created_at, {author}) in (from read_anew)
                )
            order by day, position
        """):
            yield _as_records(posts)

    def _alike(self, database: Database, posts: pa.Table, far: set[str]) -> pa.Table:
        """The new store's records that share an id or a text with these."""
        attach_days(database, self.new, "records", far, name="far")
        database.create("ids", pa.table({"id": all_ids(posts)}))
        database.create("texts", posts.select(["text_hash"]))
        return _as_records(
            database.table("""
                from (from near union all from far)
                where text_hash in (from texts) or post_id in (from ids)
                    or edit_ids && (select list(id) from ids where id in (
                        select unnest(edit_ids) from (from near union all from far)
                    ))
            """)
        )

    def _are_among(self, posts: pa.Table, records: pa.Table) -> np.ndarray:
        both = pa.concat_tables([posts, records])
        rows, lengths, size = records_in(both), both["text_length"].to_numpy(), len(posts)
        found = np.zeros(size, bool)
        for place, others in twins(rows).items():
            if place < size:  # where the text was kept, a shorter one is not good enough
                least = lengths[place] * self.old.settings.keep_text
                found[place] = any(x >= size and lengths[x] >= least for x in others)
        labelled = {row: record for row, record in enumerate(rows[:size]) if not record.is_trusted}
        tally = Tally(labelled.values())
        for record in rows[size:]:
            tally.add(record)
        for row, record in labelled.items():
            found[row] = tally.holds(record)
        return found


def _with_texts(database: Database, posts: pa.Table) -> pa.Table:
    database.create(
        "wanted",
        posts.select(["day", "stored_id"]).append_column("place", pa.arange(0, len(posts))),
    )
    texts = database.table("""
        select text from wanted
        left join old_posts on old_posts.day = wanted.day and post_id = stored_id order by place
    """)
    return posts.append_column("text", texts["text"])


def _as_records(rows: pa.Table) -> pa.Table:
    return rows.select(DATED_RECORDS.names).cast(DATED_RECORDS)
