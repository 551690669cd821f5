"""Train the rows of papers, tables or single configs, then write the tables and the plot.

    python -m benchmarks.papers mttdsc           # a paper
    python -m benchmarks.papers dong depth       # tables
    python -m benchmarks.papers rgat-laptop      # a row
    python -m benchmarks.papers                  # train nothing; write what is recorded

A row that has its bundle in build/papers/ is not trained again, and an interrupted one resumes.
"""

import argparse
import sys

from benchmarks.papers.plot import draw_depth_curve
from benchmarks.papers.runs import ROOT, read_result, train_and_record
from benchmarks.papers.tables import load_tables, page_with_tables
from tdsc.errors import InputError


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.papers",
        description=__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--missing", action="store_true", help="only rows that say 'not run'")
    arguments, tables = parser.parse_args(), load_tables()
    runs: dict[str, list[str]] = {}
    for name, table in tables.items():
        runs[name] = table.runs
        if table.public_data:
            runs.setdefault(table.paper, []).extend(table.runs)
        runs |= {run: [run] for run in table.runs}
    if unknown := [name for name in arguments.names if name not in runs]:
        papers = dict.fromkeys(table.paper for table in tables.values())
        choices = ", ".join([*papers, *tables])
        parser.error(f"{unknown[0]} is no config in configs/papers/, and not one of {choices}")

    failed = []
    for run in dict.fromkeys(run for name in arguments.names for run in runs[name]):
        if arguments.missing and read_result(run):
            continue
        try:
            train_and_record(run)
        except InputError as error:
            print(f"{run}: {error}", file=sys.stderr)
            failed.append(run)
    for paper in {table.paper for table in tables.values()}:
        page = ROOT / "docs" / f"{paper}.md"
        page.write_text(page_with_tables(page.read_text(), tables))
    draw_depth_curve(tables["depth"], ROOT / "docs" / "depth.svg")
    if failed:
        parser.exit(2, f"Not run: {', '.join(failed)}\n")
    print("The tables in docs/mttdsc.md and docs/rgat.md, and the plot, are up to date.")


if __name__ == "__main__":
    main()
