"""The command `tdsc table`."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from tdsc.analysis.sentences import signed
from tdsc.cli.formatting import (
    AUDIT_HEADER,
    MAX_TARGETS_PRINTED,
    NET_EXPLAINED,
    audit_cells,
    format_interval,
    print_skipped_sheet_rows,
)
from tdsc.cli.options import EndOption, JsonOption, StartOption, StoreArgument
from tdsc.cli.output_files import table_at
from tdsc.cli.terminal import note, print_table, say
from tdsc.errors import InputError
from tdsc.records import LABELS
from tdsc.storage import StoragePath, storage_path

if TYPE_CHECKING:
    import pyarrow as pa

    from tdsc.analysis.table import Table


def table(
    store: StoreArgument,
    per: Annotated[
        Literal["hour", "day", "week", "month", "all"],
        Option(
            case_sensitive=False,
            show_default=False,
            help="The period of a row. Weeks start on Monday. Default: day.",
        ),
    ] = "day",
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Split by a kept column, platform, language or is_retweet."),
    ] = None,
    names: Annotated[
        list[str] | None,
        Option(
            "--target",
            metavar="NAME",
            help="Only this target, by any alias. Repeatable. "
            f"Default: {MAX_TARGETS_PRINTED} on screen, and all in a file or JSON.",
        ),
    ] = None,
    start: StartOption = None,
    end: EndOption = None,
    as_json: JsonOption = False,
    output: Annotated[
        str | None, Option(metavar="FILE", help="Write a .csv, .parquet or .json file instead.")
    ] = None,
) -> None:
    """Show each target's posts and net sentiment, period by period.

    Net sentiment is the share of positive posts minus that of negative ones. Its 95% interval
    covers chance in who posted, but not the model's mistakes.

    Example: tdsc table my-store --target Biden --per week
    """
    if as_json and output:
        raise InputError("Give --json or --output, not both.")
    file = None if output is None else table_at(output, storage_path(store))

    from tdsc.analysis import export
    from tdsc.analysis.open_for_question import ask
    from tdsc.analysis.table import table_of

    question = partial(
        table_of,
        per=per,
        by=by,
        names=names or (),
        start=start,
        end=end,
        most_targets=None if file or as_json else MAX_TARGETS_PRINTED,
    )
    answer = ask(storage_path(store), question)
    for message in answer.notes:
        note(message)
    if file:
        _write_rows(answer.rows, file)
        say(f"Wrote {output}. Rows: {len(answer.rows):,}")
    elif as_json:
        print(export.as_json(answer.rows))
    else:
        _print_rows(answer)


def _write_rows(rows: "pa.Table", file: StoragePath) -> None:
    """Write the rows as CSV, Parquet or JSON, as the file's name ends."""
    from tdsc.analysis.export import as_csv, as_json
    from tdsc.store.tables import as_parquet

    encoders = {
        ".csv": as_csv,
        ".parquet": as_parquet,
        ".json": lambda rows: as_json(rows).encode(),
    }
    encode = encoders[Path(file.name).suffix.lower()]
    file.write(encode(rows))


def _print_rows(answer: "Table") -> None:
    """Print the table, with audit columns if any row has labels, and the lines that explain it."""
    rows = answer.rows
    if len(rows) == 0:
        say("No post in that range names such a target.")
        return
    name_columns = ["period", "target", answer.by] if answer.by else ["period", "target"]
    has_audit = any(rows["labels"].to_pylist())
    header = [*name_columns, "posts", "authors", *LABELS, "net", "95% interval"]
    if has_audit:
        header += AUDIT_HEADER
    cells = (_row_cells(row, name_columns, has_audit) for row in rows.to_pylist())
    print_table(header, cells, text_columns=len(name_columns))
    say()
    if has_audit:
        causes = Counter(rows["unaudited"].drop_null().to_pylist())
        for cause, count in causes.most_common():
            say(f"Rows not audited ({cause}): {count:,}")
    print_skipped_sheet_rows(sum(rows["passed_over"].to_pylist()))
    say(NET_EXPLAINED)
    say("Its interval covers chance in who happened to post, but not the model's mistakes.")
    say("An audited interval covers both: see `tdsc audit --help`.")


def _row_cells(row: dict[str, Any], name_columns: list[str], has_audit: bool) -> list[str]:
    """Return one row's printed cells: its names, counts, shares, net sentiment and audit."""
    cells = [
        *("(none)" if row[column] is None else row[column] for column in name_columns),
        f"{row['posts']:,}",
        f"{row['authors']:,}",
        *(f"{row[f'share_{label}']:.0%}" for label in LABELS),
        signed(row["net_sentiment"]),
        format_interval(row),
    ]
    return cells + audit_cells(row) if has_audit else cells
