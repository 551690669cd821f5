"""Removes posts from a store for good. It also clears the chunks of runs that were cut off."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from tdsc.ids import is_row_number
from tdsc.platforms import PLATFORMS
from tdsc.storage import StoragePath
from tdsc.store.database import open_database
from tdsc.store.days import attach_days, group_stored_days
from tdsc.store.drafts import qualified_ids
from tdsc.store.identity import all_ids
from tdsc.store.index import MapTasks, days_naming
from tdsc.store.layout import Store
from tdsc.store.ledger import Ledger
from tdsc.store.manifest import MANIFEST
from tdsc.store.purges import Purges
from tdsc.store.tables import DATED_RECORDS, SHARED_ID_MARK
from tdsc.store.update import Update
from tdsc.store.writer import open_store


class Purged(NamedTuple):
    """`unmet` has the ids of which the store has never had a post.

    `shared` has the ids that were left alone, each with the posts that it may mean.
    `in_doubt` has the input files with rounded ids that may hide some of the posts to purge.
    """

    posts: int
    days: int
    unmet: list[str]
    shared: dict[str, list[str]]
    in_doubt: list[str]
    old_versions_remain: bool


def purge_posts(
    folder: StoragePath,
    ids: Collection[str],
    notices: Collection[tuple[str, str]] = (),
    map_tasks: MapTasks = map,
) -> Purged:
    """`notices` has pairs of platform and id."""
    with open_store(folder) as writer:
        update, ledger = Update(writer, map_tasks), Ledger.read(writer.store)
        named = {*ids, *(post_id for _, post_id in notices)}
        posts = _find_posts(writer.store, named, map_tasks)
        listed, shared = _resolve(posts, ids, update.purges)
        update.purge(listed | Purges.of_ids(notices))
        outcomes = update.merge().values()
        writer.commit.finish()
    own = update.purges.among(named)
    return Purged(
        posts=sum(len(day.removed) for day in outcomes),
        days=sum(day.has_changed for day in outcomes),
        unmet=sorted(set(own.unmet_ids).difference(all_ids(posts).to_pylist())),
        shared=shared,
        in_doubt=ledger.hiding(own),
        old_versions_remain=(folder / MANIFEST).keeps_old_versions(),
    )


def _find_posts(store: Store, ids: set[str], map_tasks: MapTasks) -> pa.Table:
    """The records of the posts of which some version has one of these ids."""
    plain = {post_id.rpartition(SHARED_ID_MARK)[0] for post_id in ids} | ids
    groups = group_stored_days(store, days_naming(store, plain, map_tasks))
    parts = map_tasks(partial(_posts_named, store, plain), groups)
    return pa.concat_tables([DATED_RECORDS.empty_table(), *parts])


def _resolve(
    posts: pa.Table, ids: Collection[str], before: Purges
) -> tuple[Purges, dict[str, list[str]]]:
    """A row number purges the one post that has it, and stays free for the next file's rows."""
    qualified, rows_of = qualified_ids(posts), defaultdict(list)
    for row, post_id in enumerate(posts["post_id"].to_pylist()):
        rows_of[post_id].append(row)
        rows_of[qualified[row]].append(row)
    met = set(before.among(ids).fingerprints["post_id"].to_pylist())
    by_id, alone, shared = [], [], {}
    for post_id in ids:
        rows = rows_of[post_id]
        was_freed = is_row_number(post_id) and post_id in met
        if len(rows) > 1 or (rows and was_freed):
            shared[post_id] = [f"{qualified[row]} ({posts['day'][row]})" for row in rows]
        elif rows and (post_id == qualified[rows[0]] or _is_numbered_row(posts, rows[0])):
            alone += rows
        elif not was_freed:
            by_id.append((None, post_id))
    chosen = posts.take(pa.array(alone, pa.int64()))
    return Purges.of_ids(by_id) | Purges.of_records_alone(chosen), shared


def _posts_named(store: Store, ids: Collection[str], days: list[str]) -> pa.Table:
    with open_database() as database:
        attach_days(database, store, "records", days, name="records")
        database.create_list("ids", ids)
        posts = database.table(
            """
            from records where stored_id is not null and (
                post_id in (from ids) or version_id in (
                    select version_id from (select version_id, unnest(edit_ids) as id from records)
                    where id in (from ids)
                )
            ) order by day, position
            """
        )
    return posts.select(DATED_RECORDS.names).cast(DATED_RECORDS)


def _is_numbered_row(posts: pa.Table, row: int) -> bool:
    [post] = posts.slice(row, 1).to_pylist()
    has_small_ids = post["platform"] in PLATFORMS and PLATFORMS[post["platform"]].has_small_ids
    return is_row_number(post["post_id"]) and not (has_small_ids or post["edit_ids"])
