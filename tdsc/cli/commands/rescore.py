"""The command `tdsc rescore`."""

from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from tdsc.cli.formatting import first_few
from tdsc.cli.options import (
    ConfigOption,
    EngineOption,
    JsonOption,
    KeepColumnsOption,
    KeepTextOption,
    OnlyWatchlistOption,
    PrivateGroupsOption,
    StoreArgument,
    StoreLanguagesOption,
    StoreModelOption,
    TimezoneOption,
    WatchlistOption,
)
from tdsc.cli.scoring_setup import given_settings, started_engine
from tdsc.cli.scoring_summary import fail_if_files_were_set_aside, show_summary
from tdsc.cli.terminal import note
from tdsc.errors import InputError

if TYPE_CHECKING:
    from tdsc.maintenance.rescore import Rescoring
    from tdsc.scoring.run_summary import Summary


def rescore(
    context: Context,
    store: StoreArgument,
    output: Annotated[str, Option(metavar="NEW_STORE", help="The store to create.")],
    model: StoreModelOption = None,
    languages: StoreLanguagesOption = None,
    targets: WatchlistOption = None,
    only_watchlist: OnlyWatchlistOption = None,
    config: ConfigOption = None,
    timezone: TimezoneOption = None,
    keep_columns: KeepColumnsOption = None,
    keep_text: KeepTextOption = None,
    private_groups: PrivateGroupsOption = None,
    engine: EngineOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score a store's posts into a new store, with other settings.

    Settings that you leave out stay as they were, and purges and audit labels carry over. It needs
    the original files, unless the store kept the posts' text.

    Example: tdsc rescore my-store --output new-store --targets longer.yaml
    """
    from tdsc.maintenance.rescore import plan_rescoring, rescore_posts

    rescoring = plan_rescoring(store, output, given_settings(context))
    for name in rescoring.changed:
        note(f"This file has changed since it was scored, and is read as it is now: {name}")
    for name in rescoring.gone:
        note(f"This file is gone since it was scored: {name}")
    plan = rescoring.plan
    with started_engine(plan, rescoring.old.folder, rescoring.stored_bytes) as chosen_engine:
        summary, from_store, missing = rescore_posts(rescoring, chosen_engine)
    if from_store:
        note(f"Posts taken from the old store, as no file has them any more: {from_store:,}")
    show_summary(
        summary,
        plan,
        as_json,
        inputs_gone=rescoring.gone,
        posts_from_store=from_store,
        posts_missing=missing,
    )
    if missing:
        raise InputError(_missing_posts_message(rescoring, summary, output, missing))
    fail_if_files_were_set_aside(summary)


def _missing_posts_message(
    rescoring: "Rescoring", summary: "Summary", new_store: str, missing: int
) -> str:
    """Return the error that says how many of the old store's posts the new one lacks, and why."""
    files = first_few([*rescoring.gone, *rescoring.changed, *summary.counts.set_aside])
    message = f"{files}: gone, changed or set aside. " if files else ""
    message += (
        f"Posts of the old store that are missing from {new_store}: {missing:,}. A file may also "
        "have been overwritten between two runs. Put the original files back and run this again, "
        "or add them from where they now are with `tdsc score`."
    )
    if rescoring.old.manifest.has_older_rules:
        message += (
            " If no file has changed, there is nothing to do: an older tdsc scored these posts, "
            "and this one drops them, as counted above."
        )
    return message
