"""The commands that write a store. Each imports what it needs when it runs."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from tdsc.cli import summaries
from tdsc.cli.joining import within_reach
from tdsc.cli.options import Column, Inputs, Json, Order, Store, Targets, chosen_columns, page_at
from tdsc.cli.progress import progress_bar
from tdsc.cli.terminal import native_messages_hidden, note, print_json, say
from tdsc.errors import InputError
from tdsc.files import local_path
from tdsc.places import Place, output_at, place_at

if TYPE_CHECKING:
    from tdsc.config.sections import PoolConfig
    from tdsc.posts.sources import Source
    from tdsc.posts.tally import Tally
    from tdsc.scoring.plan import Plan
    from tdsc.store.merge import Outcome
    from tdsc.store.update import Update

Model = Annotated[str | None, Option(metavar="BUNDLE", help="A bundle, or the word default.")]
Zone = Annotated[str | None, Option(metavar="ZONE", help="Where a day ends, such as Europe/Paris.")]
Config = Annotated[str | None, Option(metavar="FILE", help="Settings in YAML. Flags come first.")]
Kept = Annotated[list[str] | None, Option(metavar="C", help="Copy a column to posts/. Repeatable.")]
KeepText = Annotated[bool | None, Option("--keep-text", help="Store each post's text.")]


def score(
    inputs: Inputs,
    output: Annotated[str, Option(metavar="STORE", help="The store to create or add to.")],
    model: Model = None,
    targets: Targets = None,
    config: Config = None,
    timezone: Zone = None,
    text_column: Column = None,
    time_column: Column = None,
    id_column: Column = None,
    author_column: Column = None,
    date_order: Order = None,
    keep_column: Kept = None,
    keep_text: KeepText = None,
    as_json: Json = False,
    report: Annotated[
        str | None, Option(metavar="FILE.html", help="End by writing the store's report.")
    ] = None,
) -> None:
    """Find and score the targets in files of posts, into a Parquet store."""
    from tdsc.config import ScoreConfig
    from tdsc.scoring.plan import plan_scoring

    settings = ScoreConfig(**_settings(config, model, targets, timezone, keep_column, keep_text))
    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)
    page = None if report is None else page_at(report)
    _run(plan_scoring(inputs, output, settings, columns, date_order), as_json, page)


def rescore(
    store: Store,
    output: Annotated[str, Option(metavar="NEW_STORE", help="The store to create.")],
    model: Model = None,
    targets: Targets = None,
    config: Config = None,
    timezone: Zone = None,
    keep_column: Kept = None,
    keep_text: KeepText = None,
    as_json: Json = False,
) -> None:
    """Read a store's inputs into a new store. Settings that you do not give stay as they were."""
    from tdsc.scoring.rescore import plan_rescoring

    changes = _settings(config, model, targets, timezone, keep_column, keep_text)
    rescoring = plan_rescoring(store, output, changes)
    for name in rescoring.changed:
        note(f"Changed since it was scored, and read as it is now: {name}")
    for name in rescoring.gone:
        note(f"Gone: {name}")
    _run(rescoring.plan, as_json, inputs_gone=rescoring.gone)
    if lost := rescoring.posts_lost():
        raise InputError(
            f"{summaries.some_of(rescoring.gone + rescoring.changed)}: gone or changed, so "
            f"{output} lacks {lost:,} posts of the old store. Put the files back and run this "
            "again, or add them from where they are with `tdsc score`."
        )


def purge(
    store: Store,
    ids: Annotated[str, Option(metavar="FILE", help="A list of ids, or deletion notices.")],
    as_json: Json = False,
) -> None:
    """Remove posts from a store, and keep them out of later runs."""
    from tdsc.posts.deletions import read_deletions
    from tdsc.store.purge import purge_posts

    deletions = read_deletions(place_at(ids))
    posts, days = purge_posts(output_at(store), deletions.ids)
    if deletions.posts:
        note(f"Left alone: {deletions.posts:,} whole posts. To purge those, list their ids alone.")
    if as_json:
        print_json({"ids": len(deletions.ids), "posts_removed": posts, "days": days})
    else:
        say(f"Ids listed      {len(deletions.ids):,}")
        say(f"Posts removed   {posts:,}")
        say(f"Days rewritten  {days:,}")
    if deletions.broken:
        line, cause = deletions.broken[0]
        raise InputError(
            f"{ids}, line {line}: {cause}. Broken lines: {len(deletions.broken):,}. "
            "The other ids are purged; mend these and run again."
        )


def _settings(
    config: str | None,
    model: str | None,
    targets: str | None,
    timezone: str | None,
    keep_columns: list[str] | None,
    keep_text: bool | None,
) -> dict[str, Any]:
    """The keys of `ScoreConfig` that a flag or the config file sets."""
    from tdsc.config.loading import load_score_settings

    flags = {"model": model, "targets": targets, "timezone": timezone}
    flags_set = {key: value for key, value in flags.items() if value is not None}
    kept = {"keep_columns": keep_columns, "keep_text": keep_text}
    from_file = load_score_settings(local_path(config)) if config else {}
    return from_file | flags_set | {key: value for key, value in kept.items() if value}


def _run(plan: "Plan", as_json: bool, page: Place | None = None, **more: object) -> None:
    from tdsc.scoring.run import SET_ASIDE, score_posts

    if plan.passed_over:
        note(
            f"Files of unknown format are not read: {len(plan.passed_over):,}, "
            f"the first being {plan.passed_over[0]}"
        )
    with within_reach(plan.output, plan.read_by_workers):
        summary = score_posts(plan, _fill_days)
    summaries.note_problems(summary, str(plan.output / SET_ASIDE))
    if as_json:
        print_json(summaries.as_json(summary) | more)
    else:
        summaries.print_summary(summary)
    if page:
        _write_report(plan.output, page)
    if files := sorted(summary.tally.set_aside):
        raise InputError(
            f"{summaries.some_of(files)}: set aside whole. The other files are in the store; "
            "mend or remove these."
        )


def _write_report(store: Place, page: Place) -> None:
    from tdsc.report.page import write_report
    from tdsc.report.shelf import NoPosts

    try:
        for notice in write_report(store, page):
            note(notice)
    except NoPosts:
        note("No report was written, as the store has no posts yet.")
    else:
        note(f"Wrote the report {page}")


def _fill_days(
    sources: "list[Source]", update: "Update", bounds: "PoolConfig"
) -> "tuple[Tally, dict[str, Outcome]]":
    size = max(sum(source.file.size for source in sources), 1)
    with native_messages_hidden(), progress_bar("Starting workers") as advance:
        from tdsc.distributed.score import fill_days_on_ray

        def show(tally: "Tally") -> None:
            advance(tally.bytes_read / size, f"{tally.posts_read:,} posts")

        return fill_days_on_ray(sources, update, bounds, show)
