"""Scores an old store's posts into a new one, with some settings changed."""

import logging
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from tdsc.audit.carry_over import carry_audits_over
from tdsc.errors import InputError
from tdsc.identity.purge_list import Purges
from tdsc.readers.unfinished_lines import was_cut, whole_post
from tdsc.records import OpenLine, Post
from tdsc.scoring.engine_interface import Engine
from tdsc.scoring.preflight import Plan, read_options_for, require_compatible_output
from tdsc.scoring.run import score_posts
from tdsc.scoring.run_settings import config_to_rescore, is_published, resolve_setup
from tdsc.scoring.run_summary import Summary
from tdsc.scoring.stored_posts import ESTIMATED_BYTES_PER_POST, StoredPosts
from tdsc.storage import StoragePath, output_path, storage_path
from tdsc.store.day_tasks import group_stored_days
from tdsc.store.history.ledger import Ledger
from tdsc.store.history.ledger_inputs import LedgerInput, find_inputs
from tdsc.store.migration.view import in_todays_format
from tdsc.store.missing_posts import MissingPostSearch
from tdsc.store.paths import AUTHOR_KEY
from tdsc.store.reader import Damaged, Store
from tdsc.store.settings import read_settings
from tdsc.store.writer import AUTHOR_KEY_BYTES


class Rescoring(NamedTuple):
    """The `plan` of the run that fills the new store, and the state of the `old` store's inputs.

    Inputs that are `gone` cannot be read, and `changed` ones may lack posts. The `cut_lines` were
    half written when the old store read them.
    """

    plan: Plan
    gone: list[str]
    changed: list[str]
    cut_lines: list[OpenLine]
    old: Store

    @property
    def stored_bytes(self) -> int:
        """Return about how many bytes of input the old store's posts amount to."""
        return ESTIMATED_BYTES_PER_POST * sum(day.posts for day in self.old.manifest.days.values())


class Rescored(NamedTuple):
    """What a rescore did.

    Of the old store's posts, so many came `from_store` as no input has them any more, and so many
    are `missing` from the new store.
    """

    summary: Summary
    from_store: int
    missing: int


def plan_rescoring(store: str, output: str, changes: dict[str, Any]) -> Rescoring:
    """Plan the scoring of a store's inputs into a new store at `output`, and write nothing yet.

    `changes` has keys of `ScoreConfig`. All other settings stay as in the old store.
    """
    folder = storage_path(store)
    new_folder = output_path(output)
    if new_folder.is_within(folder):
        raise InputError(
            f"{new_folder}: this is the old store or inside it. Choose another --output."
        )
    old = in_todays_format(Store.open(folder))
    ledger = Ledger.read(old)
    purges = old.read_purges()
    if not (ledger.entries or old.settings.keep_text):
        raise InputError(
            f"{folder}: this store does not know which files it was filled from. First give those "
            "files to `tdsc score` with this store as --output, and then rescore it."
        )
    config = config_to_rescore(folder, old.settings, changes)
    # Asked for by name, a published model is today's, not the old store's copy.
    setup = resolve_setup(config, new_folder if is_published(changes.get("model")) else folder)
    require_compatible_output(new_folder, setup)

    inputs = list(find_inputs(ledger, read_options_for(setup)))
    sources = [found.source for found in inputs if found.source is not None]
    gone = [found.name for found in inputs if found.source is None]
    changed = [found for found in inputs if found.source is not None and not found.is_unchanged]
    cut_lines, purged_posts = _find_cut_lines(changed, purges)

    key = _author_key_of(old)
    if not _will_have_key(new_folder, key):
        purges = purges.for_another_key()
    plan = Plan(
        sources,
        new_folder,
        setup,
        config,
        sources,
        purges=purges,
        purged_posts=purged_posts,
        key=key,
    )
    return Rescoring(plan, gone, [found.name for found in changed], cut_lines, old)


def rescore_posts(rescoring: Rescoring, engine: Engine) -> Rescored:
    """Fill the new store as planned, count the old posts that it lacks, and copy audit labels over.

    The inputs come first. What they no longer have is taken from the old store, if it kept text.
    """
    plan, old = rescoring.plan, rescoring.old
    if len(plan.purges.fingerprints):
        # The workers look for unrepaired texts in the new store's purge list, so that goes first.
        score_posts(replace(plan, sources=[], unseen=[]), engine)
    summary = score_posts(plan, engine)

    new = Store.open(plan.output)
    has_same_key = _author_key_of(new) == plan.key
    search = MissingPostSearch(old, new, has_same_key, plan.setup.languages, rescoring.cut_lines)
    counts = list(chain(*engine.map(search.count_missing, group_stored_days(old, old.days()))))
    options = read_options_for(plan.setup)
    stored = [
        StoredPosts(search, missing.days, missing.posts, options)
        for missing in counts
        if missing.posts and missing.has_texts
    ]
    if stored:
        second_plan = replace(plan, sources=[], unseen=[], stored_posts=stored)
        summary = summary.followed_by(score_posts(second_plan, engine))

    lost_targets = carry_audits_over(old, plan.output, engine.map)
    if lost_targets:
        logging.getLogger(__name__).warning(
            "No post names these audited targets now, so their labels stay in the old store: %s. "
            "If they have new names, keep the old ones as aliases in the watchlist.",
            ", ".join(lost_targets),
        )
    from_store = sum(source.posts for source in stored)
    still_missing = sum(missing.posts for missing in counts if not missing.has_texts)
    return Rescored(summary, from_store, still_missing)


def _find_cut_lines(
    changed: list[LedgerInput], purges: Purges
) -> tuple[list[OpenLine], list[Post]]:
    """Return the last lines of changed inputs that were half written when the store read them.

    Also return the whole post of each such line that was purged, so that it stays out.
    """
    cut_lines = []
    purged_posts = []
    for _, entry, source, _ in changed:
        line = entry.open_line
        if not (line and source and was_cut(line, source)):
            continue
        cut_lines.append(line)
        post = whole_post(line, source) if purges.has_line(line) else None
        if post:
            purged_posts.append(post)
    return cut_lines, purged_posts


def _will_have_key(new_folder: StoragePath, key: bytes | None) -> bool:
    """Return whether the new store hashes its authors with the old store's `key`.

    It does not if that key is lost, or if the new store exists already and has another.
    """
    if not key:
        return False
    return not read_settings(new_folder) or _author_key_of(Store.open(new_folder)) == key


def _author_key_of(store: Store) -> bytes | None:
    """Return the store's author key, or None if it is lost or damaged."""
    try:
        key = store.read(AUTHOR_KEY)
    except Damaged:
        return None
    return key if len(key) == AUTHOR_KEY_BYTES else None
