"""Scores an old store's posts into a new one, with some settings changed."""

import logging
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from tdsc.audit.carry_over import carry_audits_over
from tdsc.config import ScoreConfig
from tdsc.errors import InputError
from tdsc.readers.sources import Source
from tdsc.readers.unfinished_lines import was_cut, whole_post
from tdsc.records import OpenLine, Post
from tdsc.scoring.plan import Plan, read_options_for, require_compatible_output
from tdsc.scoring.run import Engine, Summary, score_posts
from tdsc.scoring.setup import config_of, is_published, resolve_setup
from tdsc.scoring.stored_posts import BYTES_OF_A_POST, StoredPosts
from tdsc.storage import output_path, storage_path
from tdsc.store.days import group_stored_days
from tdsc.store.layout import KEY, Damaged, Store
from tdsc.store.ledger import Ledger
from tdsc.store.ledger_inputs import as_first_read, file_at
from tdsc.store.migration.view import in_todays_format
from tdsc.store.missing_posts import Search
from tdsc.store.settings import read_settings
from tdsc.store.writer import KEY_BYTES


class Rescoring(NamedTuple):
    """The ledger's inputs that are `gone` cannot be read, and `changed` ones may lack posts.

    `cut_lines` were half written when the old store read them.
    """

    plan: Plan
    gone: list[str]
    changed: list[str]
    cut_lines: list[OpenLine]
    old: Store

    @property
    def stored_bytes(self) -> int:
        """About how much input the old store's posts are."""
        return BYTES_OF_A_POST * sum(day.posts for day in self.old.manifest.days.values())


class Rescored(NamedTuple):
    """Of the old store's posts, some came `from_store`, and some are `missing` from the new one."""

    summary: Summary
    from_store: int
    missing: int


def plan_rescoring(store: str, output: str, changes: dict[str, Any]) -> Rescoring:
    """`changes` has keys of `ScoreConfig`. All else stays as in the old store."""
    folder, new = storage_path(store), output_path(output)
    if new.is_within(folder):
        raise InputError(f"{new}: this is the old store or inside it. Choose another --output.")
    old = in_todays_format(Store.open(folder))
    ledger, purges = Ledger.read(old), old.read_purges()
    if not (ledger.entries or old.settings.keep_text):
        raise InputError(
            f"{folder}: its ledger lists no input. First give the inputs to `tdsc score` with "
            "this store as --output, which lists them again."
        )
    config = ScoreConfig(**config_of(folder, old.settings) | changes)
    # Asked for by name, a published model is today's, not the old store's copy.
    setup = resolve_setup(config, new if is_published(changes.get("model")) else folder)
    require_compatible_output(new, setup)
    sources, gone, changed, cut_lines = [], [], [], []
    purged_posts: list[Post] = []
    for name, entry in ledger.entries.items():
        if not (file := file_at(name)):
            gone.append(name)
            continue
        sources.append(Source(file, as_first_read(entry, read_options_for(setup))))
        if not ledger.entry_of(file):
            changed.append(name)
            if entry.open_line and was_cut(entry.open_line, sources[-1]):
                cut_lines.append(entry.open_line)
                if purges.has_line(entry.open_line):
                    purged_posts += filter(None, [whole_post(entry.open_line, sources[-1])])
    key = _key_of(old)
    if not key or (read_settings(new) and _key_of(Store.open(new)) != key):
        purges = purges.for_another_key()
    plan = Plan(sources, new, setup, config, sources, purges=purges, key=key)
    plan = replace(plan, purged_posts=purged_posts)
    return Rescoring(plan, gone, changed, cut_lines, old)


def rescore_posts(rescoring: Rescoring, engine: Engine) -> Rescored:
    """The inputs come first. What they no longer have is taken from the store, if it kept text."""
    plan, old = rescoring.plan, rescoring.old
    summary = score_posts(plan, engine)
    new = Store.open(plan.output)
    search = Search(old, new, _key_of(new) == plan.key, plan.setup.languages, rescoring.cut_lines)
    found = list(chain(*engine.map(search.count_missing, group_stored_days(old, old.days()))))
    options = read_options_for(plan.setup)
    stored = [
        StoredPosts(search, x.days, x.posts, options) for x in found if x.posts and x.has_texts
    ]
    if stored:
        second = replace(plan, sources=[], unseen=[], stored_posts=stored)
        summary = summary.followed_by(score_posts(second, engine))
    if lost := carry_audits_over(old, plan.output):
        logging.getLogger(__name__).warning(
            "No post names these audited targets now, so their labels stay in the old store: %s. "
            "If they have new names, keep the old ones as aliases.",
            ", ".join(lost),
        )
    missing = sum(x.posts for x in found if not x.has_texts)
    return Rescored(summary, sum(x.posts for x in stored), missing)


def _key_of(store: Store) -> bytes | None:
    with suppress(Damaged):
        return key if len(key := store.read(KEY)) == KEY_BYTES else None
    return None
