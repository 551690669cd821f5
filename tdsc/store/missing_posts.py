"""Looks for each post of an old store in a new one, to find those that a rescore has missed."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from tdsc.database import Database, open_database
from tdsc.identity.by_id import find_twins
from tdsc.identity.nearby_days import neighbouring_days
from tdsc.identity.purge_matching import are_purged
from tdsc.identity.record import all_ids, records_in
from tdsc.identity.record_columns import UNKNOWN_AUTHOR, as_dated_records
from tdsc.identity.without_id import Tally
from tdsc.records import RULES_VERSION, OpenLine, short_hash
from tdsc.store.days_in_duckdb import attach_days
from tdsc.store.merging.day_group import are_from_cut_lines
from tdsc.store.merging.id_index import days_naming
from tdsc.store.reader import Damaged, Store

_TAKEN_DOWN = ("[removed]", "[deleted]", "[ Removed by Reddit ]")
"""What stands in place of a text that was taken down. Older rules scored these as texts."""


class MissingPosts(NamedTuple):
    """How many of an old store's posts on some days are missing from its rescored copy.

    The old store `has_texts` if it can still give their texts, so that they can be scored from
    there.
    """

    days: list[str]
    posts: int
    has_texts: bool


class MissingPostSearch(NamedTuple):
    """A search for the posts of an `old` store that a rescore has not brought into the `new` one.

    A post does not count as missing if the new store has purged it, if it is not in one of that
    store's `languages`, or if it was made from one of the half-written `cut_lines`. Authors are
    compared only if the new store `has_same_key` for hashing them.
    """

    old: Store
    new: Store
    has_same_key: bool
    languages: Collection[str]
    cut_lines: list[OpenLine]

    def count_missing(self, days: list[str]) -> list[MissingPosts]:
        """Count the posts of these days that the new store lacks.

        If a file is damaged, each day is counted by itself. A day that cannot be read is taken to
        lack as many posts as the old store has more than the new one.
        """
        try:
            count = sum(len(posts) for posts in self.missing_on(days))
        except Damaged:
            if len(days) > 1:
                return [missing for day in days for missing in self.count_missing([day])]
            shortfall = self.old.manifest.day(days[0]).posts - self.new.manifest.day(days[0]).posts
            return [MissingPosts(days, max(shortfall, 0), has_texts=False)]
        return [MissingPosts(days, count, self.old.settings.keep_text)]

    def missing_on(self, days: list[str]) -> Iterator[pa.Table]:
        """Yield, in batches, the records of these days' posts that the new store lacks.

        They have a column `text` if the old store kept it.
        """
        purges = self.new.read_purges()
        near_days = {other for day in days for other in neighbouring_days(day)}
        are_texts_attached = False
        with open_database() as database:
            for posts in self._posts_without_an_equal(database, days, near_days):
                is_excluded = are_purged(purges, posts) | are_from_cut_lines(posts, self.cut_lines)
                posts = posts.filter(~is_excluded)
                far_days = days_naming(self.new, all_ids(posts).to_pylist()) - near_days
                candidates = self._new_records_like(database, posts, far_days)
                posts = posts.filter(~self._are_among(posts, candidates))
                if len(posts) and self.old.settings.keep_text:
                    if not are_texts_attached:
                        attach_days(database, self.old, "posts", days, name="old_posts")
                        are_texts_attached = True
                    posts = _with_texts(database, posts)
                yield posts

    def _posts_without_an_equal(
        self, database: Database, days: list[str], near_days: set[str]
    ) -> Iterator[pa.Table]:
        """Yield the old store's posts of these days that have no identical record in the new store.

        They always come in the same order, so that a task that is retried makes the same chunks.
        The new store's records of `near_days` are left in the database as `near`.
        """
        attach_days(database, self.old, "records", days, name="old_records")
        attach_days(database, self.new, "records", near_days, name="near")
        database.create_list("languages", self.languages)
        database.create_list("taken_down", list(map(short_hash, _TAKEN_DOWN)))
        stored = self.old.manifest.days
        under_older_rules = [day for day in days if stored[day].rules != [RULES_VERSION]]
        database.create_list("under_older_rules", under_older_rules)
        author = "author_key" if self.has_same_key else f"'{UNKNOWN_AUTHOR}'"
        is_wanted = "language is null or language in (from languages)" if self.languages else "true"
        for posts in database.batches(f"""
            -- Newer rules may read another text from the same row.
            with read_anew as (
                select (post_id, created_at, {author}) as input_row
                from near anti join old_records using (record_hash)
            )
            select * replace ({author} as author_key) from old_records
            anti join near on near.record_hash = old_records.record_hash
                and near.created_at = old_records.created_at
                and near.platform is not distinct from old_records.platform
            where stored_id is not null and ({is_wanted}) and text_hash not in (from taken_down)
                and not (
                    day in (from under_older_rules) and not is_trusted
                    and (post_id, created_at, {author}) in (from read_anew)
                )
            order by day, position
        """):
            yield as_dated_records(posts)

    def _new_records_like(
        self, database: Database, posts: pa.Table, far_days: set[str]
    ) -> pa.Table:
        """Return the new store's records that share an id or a text with any of `posts`.

        They are sought in the view `near` and on `far_days`.
        """
        attach_days(database, self.new, "records", far_days, name="far")
        database.create("ids", pa.table({"id": all_ids(posts)}))
        database.create("texts", posts.select(["text_hash"]))
        return as_dated_records(
            database.table("""
                from (from near union all from far)
                where text_hash in (from texts) or post_id in (from ids)
                    or edit_ids && (select list(id) from ids where id in (
                        select unnest(edit_ids) from (from near union all from far)
                    ))
            """)
        )

    def _are_among(self, posts: pa.Table, new_records: pa.Table) -> np.ndarray:
        """Return, for each old post, whether one of the new store's records is of the same post.

        Where the old store kept the text, a record with a shorter text is not good enough.
        """
        both = pa.concat_tables([posts, new_records])
        records = records_in(both)
        lengths = both["text_length"].to_numpy()
        first_new = len(posts)
        found = np.zeros(len(posts), bool)
        for index, twins in find_twins(records).items():
            if index < first_new:
                shortest = lengths[index] if self.old.settings.keep_text else 0
                found[index] = any(
                    twin >= first_new and lengths[twin] >= shortest for twin in twins
                )
        without_id = {
            index: post for index, post in enumerate(records[:first_new]) if not post.is_trusted
        }
        tally = Tally(without_id.values())
        for record in records[first_new:]:
            tally.add(record)
        for index, post in without_id.items():
            found[index] = tally.has_post_of(post)
        return found


def _with_texts(database: Database, posts: pa.Table) -> pa.Table:
    """Return these posts of the old store with a column `text`, so that they can be scored again.

    The database must have the old store's `posts` table, with its kept texts, as `old_posts`.
    """
    wanted = posts.select(["day", "stored_id"]).append_column("place", pa.arange(0, len(posts)))
    database.create("wanted", wanted)
    texts = database.table("""
        select text from wanted
        left join old_posts on old_posts.day = wanted.day and post_id = stored_id order by place
    """)
    return posts.append_column("text", texts["text"])
