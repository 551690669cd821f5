"""Brings a store of an older format up to date, in one commit."""

import json
from dataclasses import replace

from tdsc.store.commit import Commit
from tdsc.store.days import POSTS_OF_A_LARGE_DAY, group_stored_days
from tdsc.store.drafts import DRAFTED_TABLES, Drafting, draft_days
from tdsc.store.layout import AUDITS, EMPTY_DAY, PURGED, SET_ASIDE, Store, as_parquet, day_file
from tdsc.store.manifest import Day, Digest
from tdsc.store.merge import DayGroup
from tdsc.store.migration.view import in_todays_format
from tdsc.store.settings import SETTINGS
from tdsc.store.tables import AUDIT_LABELS, FORMAT_VERSION, TABLES

_QUOTED_THEIR_INPUT = {"no_text", "no_time", "bad_time", "file_set_aside"}


def upgrade(store: Store, commit: Commit) -> Store:
    """Write every day anew, which works out its `target_sentiment` again from its mentions."""
    store.require_whole()
    if store.predates_manifest:
        _add_files_of_format_4(store, commit)
    else:
        store.read(SETTINGS)  # settings that were edited must not get a fresh hash
        commit.manifest = store.manifest.model_copy(deep=True)
    view = in_todays_format(store)
    for days in group_stored_days(store, store.manifest.days):
        posts = {day: store.manifest.days[day].posts for day in days}
        batch = DayGroup(days, [], {}, {}, is_large=sum(posts.values()) > POSTS_OF_A_LARGE_DAY)
        task = Drafting(batch, DRAFTED_TABLES, set(), [day for day in days if posts[day]])
        for name, digest in draft_days(view, task).items():
            commit.add_draft(name, digest)
    if not store.days():
        for table, schema in store.schemas.items():
            commit.write(day_file(table, EMPTY_DAY), as_parquet(schema.empty_table()))
    commit.write(PURGED, as_parquet(view.read_purges().table))
    settings = store.settings.model_copy(update={"format_version": FORMAT_VERSION})
    commit.write(SETTINGS, settings.as_json())
    commit.finish()
    return replace(store, settings=settings, manifest=commit.manifest)


def _add_files_of_format_4(store: Store, commit: Commit) -> None:
    """Give a store of format 1 to 3 a manifest and a place for audit labels.

    Its posts are marked as read under the first rules.
    """
    commit.manifest.files = {
        name: Digest.of(store.read(name))
        for name in store.manifest.files
        if name.partition("/")[0] not in TABLES
    }
    for day in store.days():
        commit.set_day(day, Day(len(store.read_day("posts", day, ["post_id"])), rules=[1]))
    commit.write(AUDITS, as_parquet(AUDIT_LABELS.empty_table()))
    for file in (store.folder / SET_ASIDE).files():
        lines = map(_without_input, file.path.read().splitlines())
        commit.write(f"{SET_ASIDE}/{file.path.name}", b"".join(lines), listed=False)


def _without_input(line: bytes) -> bytes:
    """Older formats quoted the value that they could not read, which may be a post's text."""
    problem = json.loads(line)
    if problem["reason"] in _QUOTED_THEIR_INPUT:
        problem["cause"] = problem["reason"].replace("_", " ")
    return f"{json.dumps(problem)}\n".encode()
