"""The commands that write a file for a person: a report to read, and a sample to label."""

from datetime import date
from functools import partial
from typing import Annotated

from typer import Option

from tdsc.cli import summaries
from tdsc.cli.options import (
    Column,
    Encoding,
    Engine,
    Inputs,
    Order,
    Store,
    Targets,
    chosen_columns,
    new_sheet_at,
    page_at,
)
from tdsc.cli.terminal import note, say
from tdsc.errors import InputError
from tdsc.storage import storage_path


def report(
    store: Store,
    output: Annotated[str, Option(metavar="FILE.html", help="The page to write.")],
    first: Annotated[
        str | None, Option("--from", metavar="DAY", help="By default, a year before the last day.")
    ] = None,
    last: Annotated[
        str | None, Option("--to", metavar="DAY", help="The day whose movers are shown.")
    ] = None,
    target: Annotated[
        list[str] | None, Option(metavar="NAME", help="Show only this target. Repeatable.")
    ] = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Also chart the groups of a kept column.")
    ] = None,
    engine: Engine = None,
) -> None:
    """Write one page that shows how each target is doing, what moved, and why."""
    page, days = page_at(output), (_day(first, "--from"), _day(last, "--to"))

    from tdsc.config.scoring import EngineConfig
    from tdsc.engines import engine_for_store
    from tdsc.report.page import write_report

    with engine_for_store(
        EngineConfig(engine=engine or "auto"), folder := storage_path(store)
    ) as chosen:
        notices = write_report(folder, page, *days, target or (), by, chosen.map)
    for notice in notices:
        note(notice)
    say(f"Wrote {output}")


def sample(
    inputs: Inputs,
    output: Annotated[str, Option(metavar="FILE.csv", help="The file to create.")],
    hashtag: Annotated[
        list[str] | None, Option(metavar="TAG", help="Only posts with one of these. Repeatable.")
    ] = None,
    posts: Annotated[int | None, Option(metavar="N", min=1, help="At most this many.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed draws other posts.")] = 0,
    targets: Targets = None,
    only_watchlist: Annotated[
        bool, Option("--only-watchlist", help="Draw at random, and only the listed targets.")
    ] = False,
    exclude: Annotated[
        list[str] | None, Option(metavar="SHEET", help="Draw no post of this sheet. Repeatable.")
    ] = None,
    text_column: Column = None,
    time_column: Column = None,
    id_column: Column = None,
    author_column: Column = None,
    date_order: Order = None,
    encoding: Encoding = None,
) -> None:
    """Choose posts and their targets, as a CSV file to label in a spreadsheet."""
    file = new_sheet_at(output)
    if only_watchlist and not targets:
        raise InputError("--only-watchlist needs a watchlist. Give one with --targets.")

    from tdsc.readers.columns import ReadOptions
    from tdsc.readers.input_files import sources_in
    from tdsc.scoring.sampling import Excluded, sample_posts
    from tdsc.scoring.setup import read_watchlist

    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)
    options = ReadOptions(columns, date_order=date_order, languages=("en",), encoding=encoding)
    sources = sources_in(inputs, options)
    draw = partial(
        sample_posts,
        hashtags=hashtag or (),
        watchlist=read_watchlist(storage_path(targets)) if targets else None,
        most=posts,
        seed=seed,
        only_watchlist=only_watchlist,
        excluded=Excluded.of_sheets(exclude or ()),
    )
    chosen = draw(sources)
    if set_aside := chosen.counts.set_aside:
        for name, cause in set_aside.items():
            note(f"Warning: {name} is left out: {cause}.")
        sources = [source for source in sources if source.name not in set_aside]
        chosen = draw(sources)
    summaries.print_sample(chosen)
    if not chosen.posts:
        raise InputError(
            f"No {'other ' * bool(exclude)}post {'has such a hashtag and ' * bool(hashtag)}names "
            f"{'a listed target' if only_watchlist else 'two targets'}, so there is no sample. "
            "Give more posts, other hashtags, or a watchlist with --targets and --only-watchlist."
        )
    file.write(chosen.as_csv())
    say(f"Wrote {output}. Fill its label column with negative, neutral or positive.")


def _day(given: str | None, flag: str) -> date | None:
    from tdsc.readers.dates import parse_time

    try:
        return None if given is None else date(*parse_time(given, None).timetuple()[:3])
    except ValueError:
        raise InputError(f"{flag} {given}: not one clear day. Write it as 2020-11-03.") from None
