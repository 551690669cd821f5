"""Removes posts from a store for good. It scores nothing, and so needs no workers."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.ids import is_row_number
from tdsc.storage import StoragePath
from tdsc.store.days import SHARED_ID_MARK, qualified_ids, read_records
from tdsc.store.index import days_naming
from tdsc.store.layout import Store
from tdsc.store.ledger import Ledger
from tdsc.store.manifest import MANIFEST
from tdsc.store.purges import Purges
from tdsc.store.staging import DATED_RECORDS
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
    folder: StoragePath, ids: Collection[str], notices: Collection[tuple[str, str]] = ()
) -> Purged:
    """`notices` has pairs of platform and id."""
    with open_store(folder) as writer:
        update, ledger = Update(writer), Ledger.read(writer.store)
        listed, shared = _resolve(writer.store, ids, update.purges)
        update.purge(listed | Purges.of_ids(notices))
        outcomes = update.merge().values()
        writer.commit.finish()
    own = update.purges.among({*ids, *(post_id for _, post_id in notices)})
    return Purged(
        posts=sum(len(day.removed) for day in outcomes),
        days=sum(day.drafts is not None for day in outcomes),
        unmet=own.unmet_ids,
        shared=shared,
        in_doubt=ledger.hiding(own),
        old_versions_remain=(folder / MANIFEST).keeps_old_versions(),
    )


def _resolve(
    store: Store, ids: Collection[str], before: Purges
) -> tuple[Purges, dict[str, list[str]]]:
    """A row number purges the one post that has it, and stays free for the next file's rows."""
    plain = {post_id.rpartition(SHARED_ID_MARK)[0] for post_id in ids} | set(ids)
    is_named = pc.field("post_id").isin(pa.array(plain, pa.string()))
    days = (read_records(store, day).filter(is_named) for day in days_naming(store, plain))
    records = pa.concat_tables([DATED_RECORDS.empty_table(), *days]).sort_by("day")
    posts = records.filter(pc.field("stored_id").is_valid())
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


def _is_numbered_row(posts: pa.Table, row: int) -> bool:
    """Twitter's first ids are small too."""
    [post] = posts.slice(row, 1).to_pylist()
    return is_row_number(post["post_id"]) and post["platform"] != "twitter" and not post["edit_ids"]
