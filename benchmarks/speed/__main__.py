"""Prints one table of the time and memory of every command, a row as soon as it is measured.

    python -m benchmarks.speed DATA WORK [WORD...]

DATA is the folder of corpora. A WORD picks the rows that have it in their name, as `fast`, `table`,
`large` and `why-year` do. WORK keeps the inputs and the stores, for a later run of other rows.
"""

import argparse
import json
import os
import shlex
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from subprocess import CalledProcessError

from benchmarks.measuring import run_module
from benchmarks.speed.inputs import ROOT, make_inputs
from benchmarks.speed.rows import ROWS, SPACY, Row
from tdsc.records import SHIPPED_MODELS

HEADER = ["Name", "Work", "Posts", "Seconds", "Peak GiB", "Posts a second", "Times spaCy"]
MESSAGES = Path("messages.txt")


class Bench:
    """Measures rows in the current folder. `seconds` has each one's time, or None if it failed."""

    def __init__(self, posts: dict[str, int]) -> None:
        self.seconds: dict[str, float | None] = {}
        self._posts = posts

    def measure(self, row: Row) -> None:
        """Measure and print a row, after those that it needs. A failure stops no other row."""
        if row.name in self.seconds:
            return
        self.seconds[row.name] = None
        for needed in (ROWS[name] for name in row.needs):
            if not Path(needed.writes).exists():
                self.measure(needed)
        if row.is_beside_spacy:
            self.measure(ROWS[SPACY])
        try:
            runs = [_run(row) for _ in range(row.runs)]
        except (CalledProcessError, OSError) as error:
            _remove(row.writes)
            cause = error if isinstance(error, OSError) else MESSAGES.read_text().strip()[-300:]
            print(f"{row.name} failed: {cause}", file=sys.stderr)
            _print_row([row.name, f"`{row.command}`", "", "failed", "", "", ""])
            return
        self.seconds[row.name] = median(seconds for seconds, _ in runs)
        self._print(row, peak_bytes=max(peak for _, peak in runs))

    def _rate(self, row: Row) -> float | None:
        seconds = self.seconds[row.name]
        return seconds and self._posts[row.posts] / seconds

    def _print(self, row: Row, peak_bytes: int) -> None:
        seconds = self.seconds[row.name]
        rate = self._rate(row) if row.is_beside_spacy else None
        of_spacy = rate and self._rate(ROWS[SPACY])
        cells = [
            f"{self._posts[row.posts]:,}" if row.posts else "",
            f"{seconds:.2f}" if seconds < 10 else f"{seconds:.0f}",
            f"{peak_bytes / 2**30:.1f}",
            f"{rate:,.0f}" if rate else "",
            f"{rate / of_spacy:.2f}" if of_spacy else "",
        ]
        _print_row([row.name, f"`{row.command}`", *cells])


def _run(row: Row) -> tuple[float, int]:
    """Run a row's command once, and return its seconds and its peak memory in bytes."""
    _remove(row.writes)
    if row.prepare:
        row.prepare()
    module, *words = shlex.split(row.command)
    arguments = [Path(word[2:-1]).read_text() if word.startswith("$(") else word for word in words]
    is_tdsc = module == "tdsc"
    with MESSAGES.open("w") as messages:
        output, seconds, peak_bytes = run_module(
            module if is_tdsc else f"benchmarks.speed.{module}", *arguments, stderr=messages
        )
    return seconds if is_tdsc else json.loads(output).get("seconds", seconds), peak_bytes


def _remove(name: str) -> None:
    if name and Path(name).is_dir():
        shutil.rmtree(name)
    elif name:
        Path(name).unlink(missing_ok=True)


def _print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _rows_named(words: list[str]) -> list[Row]:
    """Return the rows that have one of these words in their name, or with no words all rows."""
    chosen = set()
    for word in words:
        names = {name for name in ROWS if f"-{word}-" in f"-{name}-"}
        if not names:
            sys.exit(f"{word}: no row has this name. The rows are: {', '.join(ROWS)}.")
        chosen |= names
    return [row for name, row in ROWS.items() if name in chosen or not words]


def _check_scores(models: list[str]) -> None:
    """Fail unless each model's store has the scores that its posts get one by one."""
    for model in models:
        from benchmarks.speed.plain_path import difference_from_plain_path  # which loads torch

        difference = difference_from_plain_path(Path(model).absolute())
        print(f"{model}: posts scored one by one differ by {difference:.1g}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--share", type=float, default=1, help="of the posts, for a quick trial")
    given = parser.parse_intermixed_args()
    rows, data, started = _rows_named(given.words), given.data.absolute(), time.monotonic()
    given.work.mkdir(parents=True, exist_ok=True)
    os.chdir(given.work)
    os.environ["PYTHONPATH"] = str(ROOT)
    bench = Bench(make_inputs(data, given.share))
    _print_row(HEADER)
    _print_row(["---"] * len(HEADER))
    for row in rows:
        bench.measure(row)
    print()
    _check_scores([model for model in SHIPPED_MODELS if bench.seconds.get(model)])
    print(f"All this took {time.monotonic() - started:.0f} s.")
    if None in bench.seconds.values():
        sys.exit("Some rows failed.")


if __name__ == "__main__":
    main()
