"""The command `tdsc score`."""

from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from tdsc.cli.commands.score_advice import print_advice_on_targets, warn_if_authors_are_ids
from tdsc.cli.formatting import counts_in_brackets
from tdsc.cli.input_problems import note_input_problems, note_unknown_formats
from tdsc.cli.options import (
    AuthorColumnOption,
    ConfigOption,
    DateOrderOption,
    DayOption,
    EncodingOption,
    EngineOption,
    IdColumnOption,
    InputsArgument,
    InputTimezoneOption,
    JsonOption,
    KeepColumnsOption,
    KeepTextOption,
    OnlyWatchlistOption,
    PrivateGroupsOption,
    StoreLanguagesOption,
    StoreModelOption,
    TextColumnOption,
    TimeColumnOption,
    TimezoneOption,
    WatchlistOption,
    chosen_columns,
)
from tdsc.cli.output_files import page_at
from tdsc.cli.scoring_setup import given_settings, started_engine
from tdsc.cli.scoring_summary import fail_if_files_were_set_aside, show_summary
from tdsc.cli.terminal import note
from tdsc.errors import InputError
from tdsc.storage import StoragePath

if TYPE_CHECKING:
    from tdsc.config.scoring import EngineConfig
    from tdsc.scoring.run_summary import Summary


def score(
    context: Context,
    inputs: InputsArgument,
    output: Annotated[
        str, Option(metavar="STORE", help="The folder to create or add to, on disk or S3.")
    ],
    model: StoreModelOption = None,
    languages: StoreLanguagesOption = None,
    targets: WatchlistOption = None,
    only_watchlist: OnlyWatchlistOption = None,
    config: ConfigOption = None,
    timezone: TimezoneOption = None,
    text_column: TextColumnOption = None,
    time_column: TimeColumnOption = None,
    id_column: IdColumnOption = None,
    author_column: AuthorColumnOption = None,
    date_order: DateOrderOption = None,
    input_timezone: InputTimezoneOption = None,
    day: DayOption = None,
    encoding: EncodingOption = None,
    keep_columns: KeepColumnsOption = None,
    keep_text: KeepTextOption = None,
    private_groups: PrivateGroupsOption = None,
    engine: EngineOption = None,
    as_json: JsonOption = False,
    report: Annotated[
        str | None, Option(metavar="FILE.html", help="Also write the store's report.")
    ] = None,
) -> None:
    """Score each post's stance toward its targets, into a store.

    A later run reads only new or changed files. The first run that stores a post fixes the model,
    watchlist, time zone and what is scored and kept. To change those, use `tdsc rescore`.

    Example: tdsc score inbox --output my-store --targets watchlist.yaml
    """
    from tdsc.config import ScoreConfig
    from tdsc.scoring.preflight import plan_scoring
    from tdsc.scoring.run import score_posts

    settings = ScoreConfig(**given_settings(context))
    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)
    page = None if report is None else page_at(report)
    plan = plan_scoring(
        inputs, output, settings, columns, date_order, encoding, input_timezone, day
    )
    note_unknown_formats(plan.passed_over)
    note_input_problems(plan.inspect())
    warn_if_authors_are_ids(plan)
    with started_engine(plan) as chosen_engine:
        summary = score_posts(plan, chosen_engine)
    show_summary(summary, plan, as_json)
    if not as_json:
        print_advice_on_targets(summary, plan, context.params)
    if page:
        _write_report(plan.output, page, settings)
    fail_if_files_were_set_aside(summary)
    _fail_if_all_records_were_dropped(summary)


def _write_report(store: StoragePath, page: StoragePath, config: "EngineConfig") -> None:
    """Write the store's report after a run, or say that the store has no posts to report on."""
    from tdsc.engines.choice import engine_for_store
    from tdsc.report.days import NoPosts
    from tdsc.report.page import write_report

    if config.engine == "ray":  # starting Ray again would take longer than most reports
        config = config.model_copy(update={"engine": "auto"})
    try:
        with engine_for_store(config, store) as engine:
            notices = write_report(store, page, map_tasks=engine.map)
    except NoPosts:
        note("No report was written, as the store has no posts yet.")
        return
    for notice in notices:
        note(notice)
    note(f"Wrote the report {page}")


def _fail_if_all_records_were_dropped(summary: "Summary") -> None:
    """Raise an InputError with the reasons if the run had new records and could use none."""
    if summary.status == "failed":
        reasons = counts_in_brackets(summary.counts.skipped.most_common())
        remedy = "Check the tool that collects your posts."
        if summary.counts.other_languages.total() > summary.counts.skipped.total() / 2:
            remedy = "Most are in a language that this run does not score."
        raise InputError(f"All new records were dropped{reasons}. {remedy}")
