"""Brings a store of an older format up to date, in one commit."""

import json
from dataclasses import replace

from tdsc.store.commit import Commit
from tdsc.store.day_tasks import group_stored_days
from tdsc.store.manifest import Day, Digest
from tdsc.store.merging.day_group import DayGroup
from tdsc.store.merging.write_days import write_days
from tdsc.store.migration.view import in_todays_format
from tdsc.store.paths import AUDITS, EMPTY_DAY, PURGED, SET_ASIDE, SETTINGS, day_file, top_folder
from tdsc.store.reader import Store
from tdsc.store.tables import AUDIT_LABELS, FORMAT_VERSION, TABLES, as_parquet

_REASONS_THAT_QUOTED_INPUT = {"no_text", "no_time", "bad_time", "file_set_aside"}


def upgrade(store: Store, commit: Commit) -> Store:
    """Convert a locked store to today's format, finish the commit, and return the new store.

    Every day is written anew, which works out its `target_sentiment` again from its mentions.
    """
    store.require_whole()
    if store.predates_manifest:
        _add_files_of_format_4(store, commit)
    else:
        store.read(SETTINGS)  # settings that were edited must not get a fresh hash
        commit.manifest = store.manifest.model_copy(deep=True)
    view = in_todays_format(store)
    _redraft_every_day(view, commit)
    if not store.days():
        for table, schema in store.schemas.items():
            commit.write(day_file(table, EMPTY_DAY), as_parquet(schema.empty_table()))
    commit.write(PURGED, as_parquet(view.read_purges().table))
    settings = store.settings.model_copy(update={"format_version": FORMAT_VERSION})
    commit.write(SETTINGS, settings.as_json())
    commit.finish()
    return replace(store, settings=settings, manifest=commit.manifest)


def _redraft_every_day(view: Store, commit: Commit) -> None:
    """Write every day's files anew in today's format, and add them to the commit.

    `view` is the old store, converted as it is read. The files are those that a merge with no new
    records would write.
    """
    for days in group_stored_days(view, view.manifest.days):
        group = DayGroup(days, related_days=[], chunks={}, earlier_chunks={})
        for name, digest in write_days(view, group, map).drafts.items():
            commit.add_draft(name, digest)


def _add_files_of_format_4(store: Store, commit: Commit) -> None:
    """Give a store of format 1 to 3 a manifest and an empty file for audit labels.

    Its posts are marked as read under version 1 of the reading rules. Its reports of unreadable
    input, in `set_aside/`, lose the values that they quote.
    """
    commit.manifest.files = {
        name: Digest.of(store.read(name))
        for name in store.manifest.files
        if top_folder(name) not in TABLES
    }
    for day in store.days():
        commit.set_day(day, Day(len(store.read_day("posts", day, ["post_id"])), rules=[1]))
    commit.write(AUDITS, as_parquet(AUDIT_LABELS.empty_table()))
    for file in (store.folder / SET_ASIDE).files():
        lines = map(_without_quoted_input, file.path.read().splitlines())
        commit.write(f"{SET_ASIDE}/{file.path.name}", b"".join(lines), listed=False)


def _without_quoted_input(line: bytes) -> bytes:
    """Return a line of a report on unreadable input, with a cause that quotes none of that input.

    Older formats quoted the value that they could not read, which may be a post's text.
    """
    problem = json.loads(line)
    if problem["reason"] in _REASONS_THAT_QUOTED_INPUT:
        problem["cause"] = problem["reason"].replace("_", " ")
    return f"{json.dumps(problem)}\n".encode()
