"""Removes posts from a store for good. It also clears the chunks of runs that were cut off."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from typing import Any, NamedTuple

import pyarrow as pa

from tdsc.database import open_database
from tdsc.identity.by_id import all_ids
from tdsc.identity.doubtful_purges import Doubts
from tdsc.identity.purge_list import Purges
from tdsc.identity.record_columns import DATED_RECORDS, UNKNOWN_AUTHOR
from tdsc.readers.platforms import is_trusted_somewhere, spellings_of
from tdsc.storage import StoragePath
from tdsc.store.days import attach_days, group_stored_days
from tdsc.store.drafts import qualified_ids
from tdsc.store.id_index import MapTasks, days_naming
from tdsc.store.layout import Store
from tdsc.store.manifest import MANIFEST
from tdsc.store.tables import SHARED_ID_MARK
from tdsc.store.update import Update
from tdsc.store.writer import open_for_writing

_Row = dict[str, Any]


class Purged(NamedTuple):
    """What a purge did, and what it left alone.

    The store has never had a post with one of the `unmet` ids, which it now keeps out. Nor has it
    one with the `unknown_labels`, which any file may use and so are not kept out. `shared` has the
    ids that may mean several posts, each with those posts.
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
    """Purge the posts with these ids. `notices` has pairs of platform and id."""
    with open_for_writing(folder) as writer:
        update = Update(writer, map_tasks)
        named = {*ids, *(post_id for _, post_id in notices)}
        records = _find_records(writer.store, named, map_tasks)
        listed, shared, unknown = _resolve(records, ids, update.purges)
        update.purge(listed | Purges.of_ids(notices))
        outcomes = update.merge().values()
        writer.commit.finish()
    unmet = named.intersection(update.purges.unmet_ids).difference(all_ids(records).to_pylist())
    return Purged(
        posts=sum(len(day.removed) for day in outcomes),
        days=sum(day.has_changed for day in outcomes),
        unmet=sorted(filter(is_trusted_somewhere, unmet)),
        unknown_labels=sorted(unknown),
        shared=shared,
        doubts=update.doubts,
        old_versions_remain=(folder / MANIFEST).keeps_old_versions(),
    )


def _resolve(
    records: pa.Table, ids: Collection[str], before: Purges
) -> tuple[Purges, dict[str, list[str]], list[str]]:
    """Return the purges for listed ids, the ids that may mean several posts, and unknown labels.

    A trusted id is banned. A label, or an id with a suffix, purges the one post that it names.
    """
    rows, rows_of = records.to_pylist(), defaultdict(list)
    for row, qualified in zip(rows, qualified_ids(records), strict=True):
        has_suffix = row["stored_id"] not in (None, row["post_id"])
        row["qualified"] = row["stored_id"] if has_suffix else qualified
        versions = row["edit_ids"] if row["is_trusted"] else []
        for name in {row["qualified"], row["post_id"], *versions}:
            rows_of[name].append(row)
    met = set(before.fingerprints["post_id"].to_pylist())
    bans, chosen, shared, unknown = [], [], {}, []
    for listed in ids:
        spellings = spellings_of(listed)
        posts = _distinct_posts([row for name in spellings for row in rows_of[name]])
        nameable = list(filter(_can_be_named, posts))
        # A list that is given again must not purge the post that has taken its label since.
        was_purged = not met.isdisjoint(spellings)
        if nameable and (len(posts) > 1 or was_purged):
            shared[listed] = list(map(_described, nameable))
        elif nameable and (listed == posts[0]["qualified"] or not posts[0]["is_trusted"]):
            chosen += posts
        elif nameable:
            own_id = posts[0]["post_id"] if posts[0]["post_id"] in spellings else listed
            bans.append((posts[0]["platform"], own_id))
        elif is_trusted_somewhere(listed) and not was_purged:
            bans.append((None, listed))
        elif not was_purged:
            unknown.append(listed)
    fingerprints = Purges.of_records(pa.Table.from_pylist(chosen, DATED_RECORDS))
    return Purges.of_ids(bans) | fingerprints, shared, unknown


def _distinct_posts(rows: list[_Row]) -> list[_Row]:
    """Return the stored posts among some records, and those that another file gave this label."""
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
    """Return whether it is one post: a copy with no author may be any with its text and time."""
    return bool(post["stored_id"]) or post["author_key"] != UNKNOWN_AUTHOR


def _described(post: _Row) -> str:
    where = "" if post["stored_id"] else ", stored under another id"
    return f"{post['qualified']} ({post['day']}{where})"


def _find_records(store: Store, ids: set[str], map_tasks: MapTasks) -> pa.Table:
    """Return the records of which some version has one of these ids, with or without a suffix."""
    plain = {post_id.rpartition(SHARED_ID_MARK)[0] for post_id in ids} | ids
    names = {name for post_id in plain for name in spellings_of(post_id)}
    groups = group_stored_days(store, days_naming(store, names, map_tasks))
    parts = map_tasks(partial(_records_named, store, names), groups)
    return pa.concat_tables([DATED_RECORDS.empty_table(), *parts])


def _records_named(store: Store, ids: Collection[str], days: list[str]) -> pa.Table:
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
    return records.select(DATED_RECORDS.names).cast(DATED_RECORDS)
