"""Train the rows of papers, tables or single configs, then write the tables and the plot.

    python -m benchmarks.papers mttdsc           # a paper
    python -m benchmarks.papers dong depth       # tables
    python -m benchmarks.papers rgat-laptop      # a row
    python -m benchmarks.papers                  # train nothing; write what is recorded

Every row gets one seed first, and then the rest follow in the order of the names. A seed that is
in build/papers/seeds/ is not trained again.
"""

import argparse
import sys
from collections import Counter
from difflib import get_close_matches

from benchmarks.papers.inputs import obstacle
from benchmarks.papers.runs import ROOT, recorded_seeds, seeds_of
from benchmarks.papers.schedule import in_order, train_all
from benchmarks.papers.speed import record_speeds
from benchmarks.papers.tables import Table, load_tables, page_with_tables


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.papers",
        description=__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--missing", action="store_true", help="only rows that lack seeds")
    parser.add_argument("--jobs", type=int, default=1, help="processes on the CPU (default: 1)")
    parser.add_argument("--gpu-jobs", type=int, default=0, help="more, for encoders on the GPU")
    arguments, tables = parser.parse_args(), load_tables()
    if arguments.jobs < 1 or arguments.gpu_jobs < 0:
        parser.error("--jobs must be at least 1, and --gpu-jobs at least 0")
    runs: dict[str, list[str]] = {}
    for name, table in tables.items():
        runs[name] = table.runs
        runs.setdefault(table.paper, []).extend(table.runs)
        runs |= {run: [run] for run in table.runs}
    if unknown := [name for name in arguments.names if name not in runs]:
        papers = dict.fromkeys(table.paper for table in tables.values())
        choices = ", ".join([*papers, *tables])
        near = "".join(f". Is it {name}?" for name in get_close_matches(unknown[0], runs, 1))
        parser.error(f"{unknown[0]} is not in configs/papers/, and not one of {choices}{near}")

    seeds = in_order([runs[name] for name in arguments.names])
    if arguments.missing:
        seeds = [(run, seed) for run, seed in seeds if recorded_seeds(run) < len(seeds_of(run))]
    blocked = {run: why for run in dict.fromkeys(run for run, _ in seeds) if (why := obstacle(run))}
    for why, rows in Counter(blocked.values()).items():
        print(f"Rows left as they are, {rows}: {why}", file=sys.stderr)
    ready = [(run, seed) for run, seed in seeds if run not in blocked]
    failed = [*blocked, *train_all(ready, arguments.jobs, arguments.gpu_jobs)]
    for name, table in tables.items():
        asked = table.timed and {name, table.paper} & set(arguments.names)
        if asked and not any(map(obstacle, table.runs)):
            record_speeds(table.runs)
    write_docs(tables)
    if failed:
        parser.exit(2, f"Not trained: {', '.join(failed)}\n")
    print("The papers' tables and the plot in docs/researcher/ are up to date.")


def write_docs(tables: dict[str, Table]) -> None:
    from benchmarks.papers.plot import draw_depth_curve

    for paper in {table.paper for table in tables.values()}:
        page = ROOT / "docs" / "researcher" / f"{paper}.md"
        page.write_text(page_with_tables(page.read_text(), tables))
    draw_depth_curve(tables["depth"].rows, ROOT / "docs" / "researcher" / "depth.svg")


if __name__ == "__main__":
    main()
