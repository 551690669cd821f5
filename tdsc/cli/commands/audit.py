"""The command `tdsc audit`: drawing a sheet, storing its labels, and printing the result."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from tdsc.analysis.sentences import signed
from tdsc.cli.formatting import (
    AUDIT_HEADER,
    NET_EXPLAINED,
    audit_cells,
    first_few,
    print_scope,
    print_skipped_sheet_rows,
)
from tdsc.cli.options import (
    EndOption,
    JsonOption,
    SeedOption,
    StartOption,
    StoreArgument,
    WhereOption,
)
from tdsc.cli.output_files import new_sheet_at
from tdsc.cli.terminal import note, print_json, print_table, say
from tdsc.errors import InputError
from tdsc.storage import output_path, storage_path

if TYPE_CHECKING:
    import pyarrow as pa

    from tdsc.audit.draw import Sheet
    from tdsc.store.reader import Store


def audit(
    store: StoreArgument,
    draw: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Draw this many unlabelled posts for each target."),
    ] = None,
    output: Annotated[
        str | None, Option(metavar="FILE.csv", help="The new sheet that --draw writes.")
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="FILE.csv", help="Store the labels of this filled-in sheet.")
    ] = None,
    labeller: Annotated[
        str | None, Option(metavar="WHO", help="Who wrote those labels, for the report.")
    ] = None,
    names: Annotated[
        list[str] | None,
        Option(
            "--target",
            metavar="NAME",
            help="Only this target. Repeatable. Default: draw for the watchlist's, and show all "
            "that have labels.",
        ),
    ] = None,
    start: StartOption = None,
    end: EndOption = None,
    where: WhereOption = None,
    seed: SeedOption = 0,
    width: Annotated[
        float,
        Option(
            metavar="W",
            min=0.001,
            max=2,
            show_default=False,
            help="Say how many more labels would make the interval this wide. Default: 0.2.",
        ),
    ] = 0.2,
    as_json: JsonOption = False,
) -> None:
    """Measure and remove the model's bias, with posts that you label.

    Draw a random sheet with --draw and --output, label it in a spreadsheet, and give it back
    with --labels. Tables, comparisons and reports then also show audited figures. With neither
    option, it shows the result again.

    Example: tdsc audit my-store --draw 100 --output sheet.csv
    """
    lacks_draw_or_output = (draw is None) != (output is None)
    if lacks_draw_or_output or (draw and labels is not None):
        raise InputError(
            "An audit has two steps. First give --draw N with --output FILE.csv. When you have "
            "labelled that sheet, give --labels FILE.csv without those two."
        )
    if labeller is not None and labels is None:
        raise InputError("Give --labeller together with --labels FILE.csv.")

    if draw and output is not None:
        file = new_sheet_at(output)

        from tdsc.audit.draw import draw_sheet

        sheet = draw_sheet(output_path(store), draw, names or [], start, end, where or [], seed)
        file.write(sheet.content)
        _show_draw(sheet, output, as_json)
        return

    from tdsc.analysis.audit_results import audit_result
    from tdsc.analysis.open_for_question import ask
    from tdsc.analysis.post_filter import PostFilter

    def question(opened: "Store") -> "tuple[pa.Table, list[str]]":
        """Return the audit's rows for the posts that the options ask about, and its notes."""
        admitted = PostFilter.parse(opened, where)
        return audit_result(opened, names or (), start, end, admitted, width)

    if labels is not None:
        _store_labels(store, labels, labeller)
    result, notes = ask(storage_path(store), question)
    for message in notes:
        note(message)
    if as_json:
        print_json(result.to_pylist())
    else:
        _print_result(result.to_pylist(), width)


def _show_draw(sheet: "Sheet", output: str, as_json: bool) -> None:
    """Print how many posts each target has and how many were drawn, and what to do next."""
    for message in sheet.notes:
        note(message)
    where = {"where": str(sheet.where)} if sheet.where else {}
    rows = [
        {"target": target, "posts": sheet.posts[target], "drawn": drawn, **where}
        for target, drawn in sheet.drawn.items()
    ]
    if as_json:
        print_json(rows)
        return
    cells = ([row["target"], f"{row['posts']:,}", f"{row['drawn']:,}"] for row in rows)
    print_scope(sheet.where)
    print_table(["target", "posts", "drawn"], cells, text_columns=1)
    say()
    say(f"Wrote {output}. Open it in a spreadsheet.")
    say("Under `label`, write how each post sees its row's target: negative, neutral or positive.")
    say("Then save it as CSV, and give it to `tdsc audit` as --labels.")


def _store_labels(store: str, sheet: str, labeller: str | None) -> None:
    """Keep a filled-in audit sheet's labels in the store, and say how many there were.

    Warn of rows whose post is unknown, or whose id and text have both changed since the draw.
    """
    from tdsc.audit.labels import keep_labels

    kept = keep_labels(output_path(store), storage_path(sheet), labeller)
    note(f"Labels stored: {kept.labels:,}. Drawn posts that still have none: {kept.blank:,}.")
    if kept.changed:
        note(f"Labels that replace a different one from before: {kept.changed:,}")
    if kept.unknown:
        lines = first_few([str(line) for line in kept.unknown])
        note(
            f"Warning: the label on line {lines} is left out, as its post was purged or never "
            "drawn from this store."
        )
    if kept.unchecked:
        lines = first_few([str(line) for line in kept.unchecked])
        note(
            f"Warning: on line {lines}, both the post's id and its text have changed since the "
            "draw, so the key alone was trusted to say which post it is. If you sorted the "
            "sheet, make sure that the `key` column was sorted with the others."
        )


def _print_result(rows: list[dict[str, Any]], width: float) -> None:
    """Print each target's audited net sentiment and the model's bias, and what the columns mean."""
    print_scope(rows[0].get("where"))
    header = ["target", "days", "posts", "agreement", "net", "bias", *AUDIT_HEADER, "more labels"]
    print_table(header, map(_result_cells, rows), text_columns=2)
    say()
    print_skipped_sheet_rows(sum(row["passed_over"] for row in rows))
    say(NET_EXPLAINED)
    say("Agreement is how often the model gave the same label as your sheet.")
    say("Audited net is what your labels would give on all the posts.")
    say("Bias is the model's net minus the audited net: above 0, the model is too positive.")
    say(
        f"More labels is about how many more would narrow the interval to a width of {width:g}, "
        "which --width sets."
    )
    if any(row["more_labels"] is None and not row["unaudited"] for row in rows):
        say(
            "Out of reach means that even a label on every post would not be enough, as the "
            "posts have too few authors, or too many are copies."
        )
    for row in rows:
        if row["drawn_where"] not in (None, row.get("where")):
            say(
                f"{row['target']}: on some or all of these days, the audit covers only posts "
                f"whose {row['drawn_where']}."
            )
        if row["unaudited"]:
            say(f"{row['target']} is not audited: {row['unaudited']}.")


def _result_cells(row: dict[str, Any]) -> list[str]:
    """Return the printed cells of one target's audit."""
    if row["unaudited"]:
        more_labels = ""
    elif row["more_labels"] is None:
        more_labels = "out of reach"
    else:
        more_labels = f"{row['more_labels']:,}"
    return [
        row["target"],
        f"{row['first_day']} to {row['last_day']}",
        f"{row['posts']:,}",
        "" if row["agreement"] is None else f"{row['agreement']:.0%}",
        signed(row["net_sentiment"]),
        signed(row["bias"]),
        *audit_cells(row),
        more_labels,
    ]
