"""The commands that write or check a store. Each imports what it needs when it runs."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

from tdsc.cli import advice, summaries
from tdsc.cli.inspecting import note_passed_over, note_problems
from tdsc.cli.options import (
    BUNDLES,
    Column,
    Encoding,
    Engine,
    Inputs,
    Json,
    Order,
    Store,
    Targets,
    chosen_columns,
    page_at,
)
from tdsc.cli.progress import WithProgress
from tdsc.cli.terminal import native_messages_hidden, note, print_json, say
from tdsc.errors import InputError
from tdsc.files import local_path
from tdsc.readers.ids import are_rounded
from tdsc.storage import StoragePath, output_path, storage_path

if TYPE_CHECKING:
    from tdsc.config.scoring import EngineConfig
    from tdsc.scoring.plan import Plan
    from tdsc.scoring.run import Summary

Model = Annotated[str | None, Option(metavar="BUNDLE", help=BUNDLES)]
Zone = Annotated[str | None, Option(metavar="ZONE", help="Where a day ends, such as Europe/Paris.")]
Config = Annotated[str | None, Option(metavar="FILE", help="Settings in YAML. Flags come first.")]
Kept = Annotated[
    list[str] | None,
    Option("--keep-column", metavar="C", help="Copy a column to posts/. Repeatable."),
]
KeepText = Annotated[bool | None, Option("--keep-text", help="Store each post's text.")]
OnlyWatchlist = Annotated[
    bool | None, Option("--only-watchlist", help="Score only the posts that name a listed target.")
]


def score(
    context: Context,
    inputs: Inputs,
    output: Annotated[str, Option(metavar="STORE", help="The store to create or add to.")],
    model: Model = None,
    targets: Targets = None,
    only_watchlist: OnlyWatchlist = None,
    config: Config = None,
    timezone: Zone = None,
    text_column: Column = None,
    time_column: Column = None,
    id_column: Column = None,
    author_column: Column = None,
    date_order: Order = None,
    encoding: Encoding = None,
    keep_columns: Kept = None,
    keep_text: KeepText = None,
    engine: Engine = None,
    as_json: Json = False,
    report: Annotated[
        str | None, Option(metavar="FILE.html", help="End by writing the store's report.")
    ] = None,
) -> None:
    """Find and score the targets in files of posts, into a Parquet store."""
    from tdsc.config import ScoreConfig
    from tdsc.scoring.plan import plan_scoring
    from tdsc.scoring.run import score_posts

    settings = ScoreConfig(**_settings(context))
    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)
    page = None if report is None else page_at(report)
    plan = plan_scoring(inputs, output, settings, columns, date_order, encoding)
    note_passed_over(plan.passed_over)
    note_problems(plan.inspect())
    advice.note_authors_that_are_ids(plan)
    with _engine(plan) as chosen:
        summary = score_posts(plan, chosen)
    _show(summary, plan, as_json)
    if not as_json:
        advice.print_advice(summary, plan, context.params)
    if page:
        _write_report(plan.output, page, settings)
    _require_all_files(summary)
    _require_some_records(summary)


def rescore(
    context: Context,
    store: Store,
    output: Annotated[str, Option(metavar="NEW_STORE", help="The store to create.")],
    model: Model = None,
    targets: Targets = None,
    only_watchlist: OnlyWatchlist = None,
    config: Config = None,
    timezone: Zone = None,
    keep_columns: Kept = None,
    keep_text: KeepText = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Score a store's posts into a new store. Settings that you do not give stay as they were."""
    from tdsc.maintenance.rescore import plan_rescoring, rescore_posts

    changes = _settings(context)
    rescoring = plan_rescoring(store, output, changes)
    for name in rescoring.changed:
        note(f"Changed since it was scored, and read as it is now: {name}")
    for name in rescoring.gone:
        note(f"Gone: {name}")
    with _engine(
        rescoring.plan, rescoring.old.folder, stored_bytes=rescoring.stored_bytes
    ) as chosen:
        summary, from_store, missing = rescore_posts(rescoring, chosen)
    if from_store:
        note(f"Posts that no input has any more, taken from the old store: {from_store:,}")
    counts = {"posts_from_store": from_store, "posts_missing": missing}
    _show(summary, rescoring.plan, as_json, inputs_gone=rescoring.gone, **counts)
    if missing:
        files = summaries.some_of([*rescoring.gone, *rescoring.changed, *summary.counts.set_aside])
        cause = f"{files}: gone, changed or set aside. " if files else ""
        raise InputError(
            f"{cause}Posts of the old store that {output} lacks: {missing:,}. Their files may also "
            "have been overwritten between two runs. Put them back and run this again, or add "
            "them from where they are with `tdsc score`."
            + summaries.DROPPED_BY_NEW_RULES
            * rescoring.old.manifest.has_older_rules
        )
    _require_all_files(summary)


def purge(
    store: Store,
    ids: Annotated[str, Option(metavar="FILE", help="A list of ids, or deletion notices.")],
    encoding: Encoding = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Remove posts and their retweets from a store, and keep them out of later runs."""
    from tdsc.config.scoring import EngineConfig
    from tdsc.engines import engine_for_store
    from tdsc.maintenance.purge import purge_posts
    from tdsc.readers.deletion_notices import read_deletions
    from tdsc.readers.formats.rows import place

    deletions = read_deletions(storage_path(ids), encoding)
    with engine_for_store(
        EngineConfig(engine=engine or "auto"), folder := output_path(store)
    ) as chosen:
        purged = purge_posts(folder, deletions.ids, deletions.notices, chosen.map)
    listed = len(deletions.ids | {post_id for _, post_id in deletions.notices})
    if deletions.posts:
        note(f"Left alone: {deletions.posts:,} whole posts. To purge those, list their ids alone.")
    if purged.unmet:
        note(f"Ids that are not in the store, and now kept out of it: {len(purged.unmet):,}")
    if purged.unknown_labels:
        note(
            f"No stored post has the id {summaries.some_of(purged.unknown_labels)}. Such ids may "
            "be row numbers, which any file can use, so later posts with them are not kept out."
        )
    if purged.doubts.retweets:
        note(summaries.unsure_retweets(purged.doubts.retweets))
    if purged.old_versions_remain:
        note(summaries.OLD_VERSIONS)
    if as_json:
        print_json({"ids": listed, "posts_removed": purged.posts, "days": purged.days})
    else:
        say(f"Ids listed      {listed:,}")
        say(f"Posts removed   {purged.posts:,}")
        say(f"Days rewritten  {purged.days:,}")
    for post_id, posts in sorted(purged.shared.items()):
        note(f"Left alone: {post_id}, which may mean {', '.join(posts)}")
    if deletions.broken:
        line, cause, _, sheet = deletions.broken[0]
        raise InputError(
            f"{ids}, {place(line, sheet)}: {cause}. Broken lines: {len(deletions.broken):,}. "
            "The other ids are purged; mend these and run again."
        )
    if purged.shared:
        raise InputError(
            f"{ids}: different posts have had the id {summaries.some_of(sorted(purged.shared))}. "
            "Nothing was removed for that id, and any others are purged. List the posts that "
            "you mean as they are written above."
        )
    if are_rounded(deletions.ids, True) and (rounded := sorted(deletions.ids & {*purged.unmet})):
        raise InputError(
            f"{ids}: no post has the id {summaries.some_of(rounded)}, and a spreadsheet seems to "
            "have rounded these ids to 15 digits. Save them as text."
        )
    if purged.doubts.rounded:
        raise InputError(summaries.hidden_by_rounding(purged.doubts.rounded))


def check(
    store: Store,
    mend: Annotated[
        bool, Option("--mend", help="First write again what follows from the other files.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Verify every file of a store, recompute its daily table, and say how to mend any damage."""
    from tdsc.maintenance.check import check_store
    from tdsc.maintenance.mend import mend_store

    mended = mend_store(storage_path(store)) if mend else []
    files, days, faults = check_store(storage_path(store))
    if as_json:
        found = [fault._asdict() for fault in faults]
        print_json({"files": files, "days": days, "mended": mended, "faults": found})
    else:
        for name in mended:
            say(f"Mended {name}")
        for name, cause, remedy in faults:
            say(f"{name}: {cause}. {remedy}.")
        say(f"Files checked  {files:,}")
        say(f"Days checked   {days:,}")
        say(f"Faults         {len(faults):,}")
    if faults:
        name, cause, remedy = faults[0]
        others = f" Other faults: {len(faults) - 1:,}." if faults[1:] else ""
        raise InputError(f"{storage_path(store) / name}: {cause}. {remedy}.{others}")


def _settings(context: Context) -> dict[str, Any]:
    """The keys of `ScoreConfig` that the config file sets, or a parameter of the same name."""
    from tdsc.config.loading import load_score_settings

    config = context.params["config"]
    return load_score_settings(local_path(config) if config else None, context.params)


@contextmanager
def _engine(plan: "Plan", *old_store: StoragePath, stored_bytes: int = 0) -> Iterator[WithProgress]:
    from tdsc.engines import engine_for_scoring, needs_ray

    size = max(sum(source.unpacked_size for source in plan.unseen), stored_bytes)
    paths = [plan.output, *plan.read_by_workers, *old_store]
    quiet = native_messages_hidden() if needs_ray(plan.engine, size) else nullcontext()
    with quiet, engine_for_scoring(plan.engine, size, paths) as engine:
        yield WithProgress(engine)


def _show(summary: "Summary", plan: "Plan", as_json: bool, **more: object) -> None:
    from tdsc.store.layout import SET_ASIDE

    summaries.note_problems(summary, str(plan.output / SET_ASIDE))
    if as_json:
        print_json(summaries.as_json(summary) | more)
    else:
        summaries.print_summary(summary)


def _require_all_files(summary: "Summary") -> None:
    if files := list(summary.counts.set_aside):
        raise InputError(
            f"{summaries.some_of(files)}: set aside whole. The other files are in the store; "
            "mend or remove these, or let tdsc read any that it may not."
        )


def _require_some_records(summary: "Summary") -> None:
    if summary.status == "failed":
        reasons = ", ".join(f"{n:,} {why}" for why, n in summary.counts.skipped.most_common() if n)
        raise InputError(f"All new records were dropped ({reasons}). Check the collector.")


def _write_report(store: StoragePath, page: StoragePath, config: "EngineConfig") -> None:
    from tdsc.engines import engine_for_store
    from tdsc.report.days import NoPosts
    from tdsc.report.page import write_report

    if config.engine == "ray":  # starting Ray again would take longer than most reports
        config = config.model_copy(update={"engine": "auto"})
    try:
        with engine_for_store(config, store) as engine:
            notices = write_report(store, page, map_tasks=engine.map)
    except NoPosts:
        note("No report was written, as the store has no posts yet.")
    else:
        for notice in [*notices, f"Wrote the report {page}"]:
            note(notice)
