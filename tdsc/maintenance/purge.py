"""Removes posts from a store for good. It also clears the chunks of runs that were cut off."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from typing import Any, NamedTuple

import pyarrow as pa

from tdsc.database import open_database
from tdsc.identity.doubtful_purges import Doubts
from tdsc.identity.purge_list import Purges
from tdsc.identity.record import all_ids
from tdsc.identity.record_columns import DATED_RECORDS, UNKNOWN_AUTHOR, as_dated_records
from tdsc.readers.platforms.registry import spellings_of
from tdsc.readers.trusted_ids import is_trusted_somewhere
from tdsc.storage import StoragePath
from tdsc.store.day_tasks import MapTasks, group_stored_days
from tdsc.store.days_in_duckdb import attach_days
from tdsc.store.merging.id_index import days_naming
from tdsc.store.merging.merged_records import qualified_ids
from tdsc.store.merging.update import Update
from tdsc.store.paths import MANIFEST
from tdsc.store.reader import Store
from tdsc.store.tables import SHARED_ID_MARK
from tdsc.store.writer import open_for_writing

_Row = dict[str, Any]


class Purged(NamedTuple):
    """What a purge did, and what it left alone.

    It removed so many `posts`, and rewrote so many `days`. The store has never had a post with one
    of the `unmet` ids, which it now keeps out. Nor has it one with the `unknown_labels`. Those are
    untrusted ids such as row numbers, which any file may use, and so are not kept out. `shared` has
    the ids that may mean several posts, each with those posts, and `doubts` what else might match
    but was left. `old_versions_remain` if the store is in a bucket that keeps replaced files.
    """

    posts: int
    days: int
    unmet: list[str]
    unknown_labels: list[str]
    shared: dict[str, list[str]]
    doubts: Doubts
    old_versions_remain: bool


def purge_posts(
    folder: StoragePath,
    ids: Collection[str],
    notices: Collection[tuple[str, str]] = (),
    map_tasks: MapTasks = map,
) -> Purged:
    """Remove the posts with these ids and their retweets, and keep them out of later runs.

    `notices` names more posts, as a platform's deletion notices do: each by its platform and its
    id.
    """
    with open_for_writing(folder) as writer:
        update = Update(writer, map_tasks)
        named = {*ids, *(post_id for _, post_id in notices)}
        records = _find_records(writer.store, named, map_tasks)
        listed, shared, unknown = _resolve_ids(records, ids, update.purges)
        update.purge(listed | Purges.of_ids(notices))
        outcomes = update.merge().values()
        writer.commit.finish()
    found_ids = all_ids(records).to_pylist()
    unmet = named.intersection(update.purges.unmet_ids).difference(found_ids)
    return Purged(
        posts=sum(len(day.removed) for day in outcomes),
        days=sum(day.has_changed for day in outcomes),
        unmet=sorted(filter(is_trusted_somewhere, unmet)),
        unknown_labels=sorted(unknown),
        shared=shared,
        doubts=update.doubts,
        old_versions_remain=(folder / MANIFEST).keeps_old_versions(),
    )


def _resolve_ids(
    records: pa.Table, ids: Collection[str], before: Purges
) -> tuple[Purges, dict[str, list[str]], list[str]]:
    """Work out which posts are meant by the ids that a user has listed for purging.

    `records` are the stored records with those ids, and `before` is the purge list so far. Return
    the rows to add to that list, the ids that may mean several posts, and the untrusted ids that
    match none. A trusted id is banned. An untrusted one, such as a row number, or one with a suffix
    such as "~1a2b3c4d", purges only the one post that it names.
    """
    rows_by_name = _rows_by_name(records)
    purged_before = set(before.fingerprints["post_id"].to_pylist())
    bans = []
    chosen = []
    shared = {}
    unknown = []
    for listed in ids:
        spellings = spellings_of(listed)
        posts = _distinct_posts([row for name in spellings for row in rows_by_name[name]])
        nameable = list(filter(_can_be_named, posts))
        # A list that is given again must not purge the post that has taken its label since.
        was_purged = not purged_before.isdisjoint(spellings)
        if nameable and (len(posts) > 1 or was_purged):
            shared[listed] = list(map(_described, nameable))
        elif nameable:
            [post] = posts
            if listed == post["qualified"] or not post["is_trusted"]:
                chosen.append(post)
            else:
                banned_id = post["post_id"] if post["post_id"] in spellings else listed
                bans.append((post["platform"], banned_id))
        elif is_trusted_somewhere(listed) and not was_purged:
            bans.append((None, listed))
        elif not was_purged:
            unknown.append(listed)
    fingerprints = Purges.of_records(pa.Table.from_pylist(chosen, DATED_RECORDS))
    return Purges.of_ids(bans) | fingerprints, shared, unknown


def _rows_by_name(records: pa.Table) -> defaultdict[str, list[_Row]]:
    """Group the records under each id by which a user may ask to purge them.

    Those are a record's own id, the trusted ids of its edits, and its id with the suffix that tells
    apart posts which share one. Each row gets that last form as `qualified`.
    """
    rows_by_name = defaultdict(list)
    for row, qualified in zip(records.to_pylist(), qualified_ids(records), strict=True):
        has_suffix = row["stored_id"] not in (None, row["post_id"])
        row["qualified"] = row["stored_id"] if has_suffix else qualified
        edit_ids = row["edit_ids"] if row["is_trusted"] else []
        for name in {row["qualified"], row["post_id"], *edit_ids}:
            rows_by_name[name].append(row)
    return rows_by_name


def _distinct_posts(rows: list[_Row]) -> list[_Row]:
    """Return one record for each different post among the records that share an id.

    Those are the stored posts, and the posts that are stored under another id but that some file
    gave this one as an untrusted id, such as a row number.
    """
    posts = [row for row in rows if row["stored_id"]]
    for row in rows:
        is_known = any(
            post["text_hash"] == row["text_hash"]
            and row["author_key"] in (post["author_key"], post["alias_key"], UNKNOWN_AUTHOR)
            for post in posts
        )
        if not (row["is_trusted"] or is_known):
            posts.append(row)
    return posts


def _can_be_named(post: _Row) -> bool:
    """Return whether a record identifies one particular post, so that it can be purged by its id.

    A duplicate that lost to a better record and has no author does not: it may be any post with its
    text and time.
    """
    return bool(post["stored_id"]) or post["author_key"] != UNKNOWN_AUTHOR


def _described(post: _Row) -> str:
    """Return a post's name for a message: the suffixed id that would purge it, and its day."""
    where = "" if post["stored_id"] else ", stored under another id"
    return f"{post['qualified']} ({post['day']}{where})"


def _find_records(store: Store, ids: set[str], map_tasks: MapTasks) -> pa.Table:
    """Return the stored records that have one of these ids, as their own or as an edit's.

    An id may end in the suffix, such as "~1a2b3c4d", that tells apart posts which share it.
    """
    plain = {post_id.rpartition(SHARED_ID_MARK)[0] for post_id in ids} | ids
    names = {name for post_id in plain for name in spellings_of(post_id)}
    groups = group_stored_days(store, days_naming(store, names, map_tasks))
    parts = map_tasks(partial(_records_named, store, names), groups)
    return pa.concat_tables([DATED_RECORDS.empty_table(), *parts])


def _records_named(store: Store, ids: Collection[str], days: list[str]) -> pa.Table:
    """Return these days' records that have one of the ids, as their own or as an edit's."""
    with open_database() as database:
        attach_days(database, store, "records", days, name="records")
        database.create_list("ids", ids)
        records = database.table(
            """
            from records where post_id in (from ids) or version_id in (
                select version_id from (select version_id, unnest(edit_ids) as id from records)
                where id in (from ids)
            ) order by day, position
            """
        )
    return as_dated_records(records)
