"""What `tdsc score` says about its targets, before a run and after its summary."""

import re
import shlex
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tdsc.cli.terminal import note, say

if TYPE_CHECKING:
    from tdsc.scoring.plan import Plan
    from tdsc.scoring.run import Summary

GROUPS_SHOWN, NAMES_SHOWN = 3, 4

_AN_ID = re.compile(r"(?:user|channel|chat)?\d+|\w+:.+|uc[\w-]{22}")
"""A number, as X and Telegram give it, a DID or a link, or a YouTube channel's id."""
_READING_FLAGS = (
    "text_column",
    "time_column",
    "id_column",
    "author_column",
    "date_order",
    "encoding",
)


def note_authors_that_are_ids(plan: "Plan") -> None:
    """An id cannot be told from a handle or a name, so only `accounts` can leave its posts out."""
    from tdsc.readers.inspection import first_authors

    settings, _, watchlist, _ = plan.setup
    has_accounts = watchlist and any(target.accounts for target in watchlist.targets)
    if has_accounts or not settings.skip_self_mentions:
        return
    for source in plan.inspected:
        if any(map(_AN_ID.fullmatch, first_authors(source))):
            note(
                "Warning: skip_self_mentions leaves out nothing where authors are ids, as in "
                f"{source.name}. List each target's ids under `accounts` in the watchlist, or give "
                "--author-column the handles."
            )
            return


def print_advice(summary: "Summary", plan: "Plan", flags: Mapping[str, Any]) -> None:
    """`flags` are the command's parameters, by name."""
    from tdsc.analysis.split_targets import split_targets
    from tdsc.store.layout import Store

    if plan.setup.settings.only_watchlist:
        say()
        say(f"New posts that name a listed target: {summary.posts_given_to_model:,}")
    elif groups := split_targets(Store.open(plan.output), summary.days):
        say()
        say("These names look like one target, and are counted apart:")
        for names in groups[:GROUPS_SHOWN]:
            say(f"  {', '.join(names[:NAMES_SHOWN])}")
        say("To join them, write a watchlist, read it through, and score again:")
        for command in _commands_that_join(plan, flags):
            say(f"  {shlex.join(map(str, command))}")


def _commands_that_join(plan: "Plan", flags: Mapping[str, Any]) -> Iterator[list[object]]:
    from tdsc.store.layout import WATCHLIST

    store, file = flags["output"].rstrip("/"), _unused("watchlist", ".yaml")
    given = {f"--{name.replace('_', '-')}": flags[name] for name in _READING_FLAGS}
    given |= {"--targets": plan.setup.watchlist and f"{store}/{WATCHLIST}", "--output": file}
    words = [word for flag, value in given.items() if value for word in (flag, value)]
    yield ["tdsc", "watchlist", *flags["inputs"], *words]
    yield ["tdsc", "rescore", store, "--targets", file, "--output", _unused(store)]


def _unused(stem: str, suffix: str = "") -> str:
    """Only the disk is asked, as a run may have no right to look beside its store on S3."""
    names = (f"{stem}-{number}{suffix}" for number in count(2))
    return next(x for x in chain([stem + suffix] if suffix else [], names) if not Path(x).exists())
