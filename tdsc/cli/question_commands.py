"""The commands that ask a store a question. Each imports what it needs when it runs."""

from functools import partial
from typing import Annotated, Literal

from typer import Option

from tdsc.cli import answers
from tdsc.cli.options import Json, Store, new_sheet_at
from tdsc.cli.summaries import some_of
from tdsc.cli.terminal import note, print_json, print_table, say
from tdsc.errors import InputError
from tdsc.storage import output_path, storage_path

Start = Annotated[
    str | None, Option("--from", metavar="TIME", help="A day or a time, in the store's zone.")
]
End = Annotated[
    str | None, Option("--to", metavar="TIME", help="The last day, or the time to stop before.")
]
By = Annotated[str | None, Option(metavar="COLUMN", help="A kept column, such as party.")]
Names = Annotated[
    list[str] | None, Option("--target", metavar="NAME", help="Only this target. Repeatable.")
]


def table(
    store: Store,
    per: Annotated[
        Literal["hour", "day", "week", "month", "all"],
        Option(case_sensitive=False, help="The length of a period."),
    ] = "day",
    by: By = None,
    names: Names = None,
    start: Start = None,
    end: End = None,
    as_json: Json = False,
    output: Annotated[
        str | None, Option(metavar="FILE", help="Write a .csv, .parquet or .json file instead.")
    ] = None,
) -> None:
    """Net sentiment, shares, volume and intervals for any period, target and group."""
    if as_json and output:
        raise InputError("Give --json or --output, not both.")
    file = answers.table_file(output, storage_path(store)) if output is not None else None

    from tdsc.analysis.table import table_of
    from tdsc.analysis.votes import ask

    question = partial(table_of, per=per, by=by, names=names or (), start=start, end=end)
    most = None if file or as_json else answers.TARGETS_PRINTED
    answer = ask(storage_path(store), partial(question, most_targets=most))
    for message in answer.notes:
        note(message)
    if file:
        answers.write_table(answer.rows, file)
        say(f"Wrote {output}. Rows: {len(answer.rows):,}")
    elif as_json:
        print(answers.json_of(answer.rows))
    else:
        answers.print_periods(answer)


def compare(
    store: Store,
    names: Annotated[
        list[str] | None, Option("--target", metavar="NAME", help="In any case, or by any alias.")
    ] = None,
    against: Annotated[str | None, Option(metavar="NAME", help="Another target.")] = None,
    by: By = None,
    split_at: Annotated[
        str | None, Option(metavar="TIME", help="Compare after this with before it.")
    ] = None,
    other: Annotated[
        str | None,
        Option("--with", metavar="OTHER_STORE", help="The same posts, by another model or list."),
    ] = None,
    start: Start = None,
    end: End = None,
    as_json: Json = False,
) -> None:
    """Test a difference between two targets, groups, times or stores, and say why it moved."""
    if [against, by, split_at, other].count(None) != 3:
        raise InputError(
            "Give one of --against NAME, --by COLUMN, --split-at TIME and --with OTHER_STORE."
        )
    if other is not None:
        _compare_stores(store, other, names or [], start, end, as_json)
        return
    if not names:
        raise InputError("Give --target NAME, the target to ask about.")
    target, *more = names
    if more:
        raise InputError(f"Give one --target. To compare two, give --against {more[0]}.")

    from tdsc.analysis.compare import Comparison, compare_groups, compare_targets, compare_times
    from tdsc.analysis.time_range import TimeRange
    from tdsc.analysis.votes import ask
    from tdsc.store import layout

    def question(opened: layout.Store) -> Comparison:
        times = TimeRange.between(start, end, opened.settings.timezone)
        if against is not None:
            return compare_targets(opened, times, target, against)
        if by is not None:
            return compare_groups(opened, times, target, by)
        return compare_times(opened, times, target, str(split_at))

    comparison = ask(storage_path(store), question)
    for message in comparison.notes:
        note(message)
    if as_json:
        first, *others = comparison.pairs
        print_json({"target": comparison.targets[0], **first, "other_pairs": others})
    else:
        answers.print_comparison(comparison)


def _compare_stores(
    store: str, other: str, names: list[str], start: str | None, end: str | None, as_json: bool
) -> None:
    from tdsc.analysis.compare_stores import compare_stores
    from tdsc.analysis.votes import ask

    question = partial(compare_stores, names=names, start=start, end=end)
    swap = ask(storage_path(store), lambda old: ask(storage_path(other), partial(question, old)))
    for message in swap.notes:
        note(message)
    if as_json:
        print_json({**swap.overall, "stores": swap.stores, "targets": swap.targets})
    else:
        answers.print_swap(swap)


def audit(
    store: Store,
    draw: Annotated[
        int | None, Option(metavar="N", min=1, help="Draw this many posts for each target.")
    ] = None,
    output: Annotated[str | None, Option(metavar="FILE.csv", help="The sheet to create.")] = None,
    labels: Annotated[
        str | None, Option(metavar="FILE.csv", help="Keep the labels of this sheet.")
    ] = None,
    labeller: Annotated[
        str | None, Option(metavar="WHO", help="Who wrote those labels, for the report.")
    ] = None,
    names: Names = None,
    start: Start = None,
    end: End = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed draws other posts.")] = 0,
    width: Annotated[
        float, Option(metavar="W", min=0.001, max=2, help="The wanted width of an interval.")
    ] = 0.2,
    as_json: Json = False,
) -> None:
    """Draw posts to label, or measure and remove the model's bias with their labels."""
    if (draw is None) != (output is None) or (draw and labels is not None):
        raise InputError("Give --draw N with --output FILE.csv, and later --labels FILE.csv alone.")
    if labeller is not None and labels is None:
        raise InputError("Give --labeller together with --labels FILE.csv.")
    if draw and output is not None:
        _draw(store, draw, output, names or [], start, end, seed, as_json)
        return

    from tdsc.analysis.audit_results import audit_result
    from tdsc.analysis.votes import ask
    from tdsc.audit.labels import keep_labels

    if labels is not None:
        kept = keep_labels(output_path(store), storage_path(labels), labeller)
        note(f"Labels kept: {kept.labels:,}. Rows of this draw with no label: {kept.blank:,}.")
        if kept.changed:
            note(f"Labels that replace a different one: {kept.changed:,}")
        if kept.unknown:
            lines = some_of(list(map(str, kept.unknown)))
            note(f"Warning: left out, as purged or never drawn from this store: line {lines}.")
        if kept.unchecked:
            lines = some_of(list(map(str, kept.unchecked)))
            note(
                f"Warning: neither the id nor the text is as it was drawn on line {lines}, so the "
                "key alone was trusted. If you sorted the sheet, make sure that the keys moved too."
            )
    question = partial(audit_result, names=names or (), start=start, end=end, width=width)
    result, notes = ask(storage_path(store), question)
    for message in notes:
        note(message)
    if as_json:
        print_json(result.to_pylist())
    else:
        answers.print_audit(result.to_pylist(), width)


def _draw(
    store: str,
    size: int,
    output: str,
    names: list[str],
    start: str | None,
    end: str | None,
    seed: int,
    as_json: bool,
) -> None:
    file = new_sheet_at(output)

    from tdsc.audit.draw import draw_sheet

    sheet = draw_sheet(output_path(store), size, names, start, end, seed)
    file.write(sheet.content)
    for message in sheet.notes:
        note(message)
    if as_json:
        print_json(
            [{"target": x, "posts": sheet.posts[x], "drawn": n} for x, n in sheet.drawn.items()]
        )
        return
    rows = ([name, f"{sheet.posts[name]:,}", f"{count:,}"] for name, count in sheet.drawn.items())
    print_table(["target", "posts", "drawn"], rows, words=1)
    say()
    say(
        f"Wrote {output}. Label each row's stance toward its target: negative, neutral or positive."
    )
