"""The advice of `tdsc score`: on authors that are ids, and on names that look like one target."""

import re
import shlex
from collections.abc import Iterable, Mapping
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tdsc.cli.terminal import note, say

if TYPE_CHECKING:
    from tdsc.scoring.preflight import Plan
    from tdsc.scoring.run_summary import Summary

MAX_GROUPS_PRINTED = 3
MAX_NAMES_IN_A_GROUP = 4

_ACCOUNT_ID = re.compile(r"(?:user|channel|chat)?\d+|\w+:.+|uc[\w-]{22}")
"""A number, as X and Telegram give it, a DID or a link, or a YouTube channel's id."""
_READING_PARAMETERS = (
    "text_column",
    "time_column",
    "id_column",
    "author_column",
    "date_order",
    "encoding",
)
"""The options of `score` that `tdsc watchlist` needs too, to read the same files."""


def warn_if_authors_are_ids(plan: "Plan") -> None:
    """Warn if `skip_self_mentions` is set but cannot work, since the files' authors are ids.

    An id cannot be matched with a target's handle or name. Only the watchlist's `accounts` can
    say whose it is.
    """
    from tdsc.readers.inspection import first_authors

    watchlist = plan.setup.watchlist
    has_accounts = watchlist and any(target.accounts for target in watchlist.targets)
    if has_accounts or not plan.setup.settings.skip_self_mentions:
        return
    for source in plan.inspected:
        if any(map(_ACCOUNT_ID.fullmatch, first_authors(source))):
            note(
                f"Warning: skip_self_mentions cannot tell a target's own posts in {source.name}, "
                "as its authors are ids and not names. List each target's ids under `accounts` in "
                "the watchlist, or give --author-column the column of handles."
            )
            return


def print_advice_on_targets(
    summary: "Summary", plan: "Plan", parameters: Mapping[str, Any]
) -> None:
    """Print the names that look like one target, and the commands that would count them as one.

    A run with --only-watchlist stores no other names, so it gets the count of posts that name a
    listed target instead. `parameters` are those of the `score` command, by name.
    """
    from tdsc.analysis.duplicate_targets import duplicate_targets
    from tdsc.store.reader import Store

    if plan.setup.settings.only_watchlist:
        say()
        say(f"New posts that name a listed target: {summary.posts_given_to_model:,}")
        return
    groups = duplicate_targets(Store.open(plan.output), summary.days)
    if not groups:
        return
    say()
    say("The names on each line seem to mean one target, but are counted separately:")
    for names in groups[:MAX_GROUPS_PRINTED]:
        say(f"  {', '.join(names[:MAX_NAMES_IN_A_GROUP])}")
    say("To count them together, write a watchlist, read it through, and score again:")
    for command in _commands_that_join_names(plan, parameters):
        say(f"  {shlex.join(command)}")


def _commands_that_join_names(plan: "Plan", parameters: Mapping[str, Any]) -> list[list[str]]:
    """Return the two commands, as lists of words, that would count a target's names together.

    One writes a watchlist, and the other rescores the store with it.
    """
    from tdsc.store.paths import WATCHLIST

    store = parameters["output"].rstrip("/")
    numbered_watchlists = (f"watchlist-{number}.yaml" for number in count(2))
    new_watchlist = _first_unused(chain(["watchlist.yaml"], numbered_watchlists))
    new_store = _first_unused(f"{store}-{number}" for number in count(2))

    write_watchlist = ["tdsc", "watchlist", *parameters["inputs"]]
    for name in _READING_PARAMETERS:
        if parameters[name]:
            write_watchlist += [f"--{name.replace('_', '-')}", str(parameters[name])]
    if plan.setup.watchlist:
        write_watchlist += ["--targets", f"{store}/{WATCHLIST}"]
    write_watchlist += ["--output", new_watchlist]
    rescore = ["tdsc", "rescore", store, "--targets", new_watchlist, "--output", new_store]
    return [write_watchlist, rescore]


def _first_unused(paths: Iterable[str]) -> str:
    """Return the first of the paths at which nothing exists on disk.

    S3 is not asked, as a run may have no right to look beside its store there.
    """
    return next(path for path in paths if not Path(path).exists())
