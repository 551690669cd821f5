"""Writes each table of tables.yaml as Markdown: our figure, and the paper's in brackets."""

import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel
from scipy.stats import ttest_ind

from benchmarks.papers.runs import read_result
from benchmarks.papers.speed import read_speeds
from tdsc.evaluation.significance import paired_test
from tdsc.records import LABELS

HEADINGS = {
    "accuracy": "Accuracy",
    "macro_precision": "Precision",
    "macro_recall": "Recall",
    "macro_f1": "Macro-F1",
    "mean_absolute_error": "MAE",
    "pair_inversion_rate": "PIR",
    "two_class_f1": "Two-class F1",
    **{label: f"F1 {label}" for label in LABELS},
}


class Row(BaseModel, extra="forbid"):
    """`paper` follows the table's measures."""

    name: str
    run: str
    paper: list[float | None] = []


class Table(BaseModel, extra="forbid"):
    """Each row's macro-F1 is tested `against` that of one run, whose `leads` may be shown.

    A `timed` table also has each row's speed, and the shipped models.
    """

    paper: str
    measures: list[str]
    against: str | None = None
    leads: bool = False
    timed: bool = False
    rows: list[Row]

    @property
    def runs(self) -> list[str]:
        return [row.run for row in self.rows]


def load_tables() -> dict[str, Table]:
    tables = yaml.safe_load(Path(__file__).with_name("tables.yaml").read_text())
    return {name: Table(**table) for name, table in tables.items()}


def page_with_tables(page: str, tables: dict[str, Table]) -> str:
    """Fill each place between `<!-- table NAME -->` and `<!-- end -->`."""
    return re.sub(
        r"(<!-- table (\S+) -->\n).*?(<!-- end -->)",
        lambda place: f"{place[1]}{markdown(tables[place[2]])}\n{place[3]}",
        page,
        flags=re.DOTALL,
    )


def markdown(table: Table) -> str:
    header = ["Model", *map(HEADINGS.__getitem__, table.measures), "Members' F1", "Seeds"]
    header += ["p"] if table.against else []
    header += ["RGAT's lead"] if table.leads else []
    filled = (_cells(row, table) for row in table.rows)
    rows = [cells + [""] * (len(header) - len(cells)) for cells in filled]
    if table.timed:
        header, rows = [*header, "Posts a second"], _with_speeds(rows, table)
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _with_speeds(rows: list[list[str]], table: Table) -> list[list[str]]:
    speeds = read_speeds()
    named = zip(rows, table.runs, strict=True)
    return [[*cells, f"{speeds[name]['posts_a_second']:,}"] for cells, name in named]


def _cells(row: Row, table: Table) -> list[str]:
    result = read_result(row.run)
    printed = dict(zip(table.measures, row.paper, strict=bool(row.paper)))
    cells = [row.name if result else f"{row.name}: not run"]
    for measure in table.measures:
        ours = _figure(measure, (result | result["f1"])[measure]) if result else ""
        theirs = printed.get(measure)
        cells.append(ours if theirs is None else f"{ours} ({theirs})".strip())
    if not result:
        return cells
    alone, seeds = result["members"]["macro_f1"], result["seeds"]
    spread = alone["standard_deviation"]
    cells.append("" if spread is None else f"{100 * alone['mean']:.1f} ± {100 * spread:.1f}")
    is_range = 1 < len(seeds) == seeds[-1] - seeds[0] + 1
    cells.append(f"{seeds[0]}–{seeds[-1]}" if is_range else ", ".join(map(str, seeds)))
    if table.against and row.run != table.against and (other := read_result(table.against)):
        p = _paired_p(result, other)
        cells.append("<0.01" if p < 0.01 else f"{p:.2f}")
        if table.leads and min(len(seeds), len(other["seeds"])) > 1:
            cells.append(_lead(other["macro_f1_by_seed"], result["macro_f1_by_seed"]))
    return cells


def _lead(one: list[float], other: list[float]) -> str:
    """The difference of two means over seeds, with Welch's 95% interval."""
    low, high = (100 * end for end in ttest_ind(one, other, equal_var=False).confidence_interval())
    return f"{(low + high) / 2:+.1f} ({low:+.1f} to {high:+.1f})"


def _figure(measure: str, value: float) -> str:
    if measure == "mean_absolute_error":
        return f"{value:.3f}"
    return f"{100 * value:.{2 if measure == 'pair_inversion_rate' else 1}f}"


def _paired_p(one: dict[str, Any], other: dict[str, Any]) -> float:
    gold = [label for label, row in enumerate(one["confusion"]) for _ in range(sum(row))]
    labels = (list(map(int, result["predicted"])) for result in (one, other))
    return paired_test(gold, *labels)["macro_f1"]["p"]
