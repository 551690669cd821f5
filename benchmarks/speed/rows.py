"""The rows of `make bench`, in their order. `inputs.py` makes the files that they name."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from benchmarks.speed.inputs import TARGETS, add_a_line, copy_store, label_sheet
from tdsc.records import SHIPPED_MODELS

SPACY = "spacy"
NIGHTLY = "--config configs/nightly.yaml"
SPLIT_DAYS = {"small": "2024-10-12", "large": "2019-01-01"}


class Row(NamedTuple):
    """One command to time. It starts with `tdsc`, or with the name of a module of this folder.

    `$(FILE)` in it stands for that file's text. `posts` names the input whose size is shown. The
    rows that it `needs` run first, unless what they write is there. What a row `writes` is removed
    before it runs, and then `prepare` is called. Of several `runs`, the median counts.
    """

    name: str
    command: str
    posts: str = ""
    needs: tuple[str, ...] = ()
    writes: str = ""
    prepare: Callable[[], None] | None = None
    runs: int = 1
    is_beside_spacy: bool = False


def _congress_rows() -> Iterator[Row]:
    """Yield the nightly job with each model, and the other work on the tweets of Congress."""
    yield Row(SPACY, "spacy_alone texts.json", "sample", is_beside_spacy=True)
    for model in SHIPPED_MODELS:
        posts, path = ("year", "year") if model == "fast" else ("sample", "sample.csv")
        options = f"--model {model} {NIGHTLY} --keep-column label --keep-text --output {model}"
        yield Row(model, f"tdsc score {path} {options}", posts, writes=model, is_beside_spacy=True)
    on_the_year = partial(Row, posts="year", needs=("fast",))
    yield on_the_year("table-year", "tdsc table fast --target Trump --target Biden", runs=3)
    yield on_the_year("compare-year", "tdsc compare fast --target Trump --against Biden", runs=3)
    yield on_the_year("table-csv-year", "tdsc table fast --output all.csv")
    yield on_the_year("why-year", "tdsc why fast --target Trump")
    yield on_the_year("report-year", "tdsc report fast --output year.html")
    yield Row("watchlist-year", "tdsc watchlist year --output year.yaml", "year", (), "year.yaml")
    night = f"tdsc score day --model fast {NIGHTLY} --output one-day"
    yield Row("one-day", night, "day", writes="one-day")
    yield Row("one-line", night, "day", needs=("one-day",), prepare=add_a_line)


def _pool_rows(size: str) -> Iterator[Row]:
    """Yield every command, and every call from Python, on the small pool or on the large one.

    Only the small store keeps its texts, so the large one's must be found in its input.
    """
    file, (one, other) = f"{size}.jsonl.gz", TARGETS[size]
    both = f"--target {one} --target {other}"
    texts = " --keep-text" if size == "small" else ""
    model = "default" if size == "small" else "fast"

    def row(name: str, command: str, needs: str = "", **more: object) -> Row:
        needed = (f"{needs}-{size}",) if needs else ()
        return Row(f"{name}-{size}", command, size, needed)._replace(**more)

    def writing(name: str, command: str, output: str, needs: str = "", **more: object) -> Row:
        return row(name, f"{command} --output {output}", needs, writes=output, **more)

    def question(name: str, options: str) -> Row:
        return row(name, f"tdsc {name.partition('-')[0]} {size} {options}".strip(), "score")

    yield row("inspect", f"tdsc inspect {file}")
    yield writing("watchlist", f"tdsc watchlist {file}", f"{size}-draft.yaml")
    yield writing("sample", f"tdsc sample {file} --posts 1000", f"{size}-sample.csv")
    options = f"--model fast --targets {size}.yaml --keep-column author{texts}"
    yield writing("score", f"tdsc score {file} {options}", size)
    yield question("table", "")
    yield question("table-hours", f"{both} --per hour --where is_retweet=false")
    yield question("table-json", "--per week --by author --json")
    yield question("table-chart", f"{both} --output {size}.png")
    yield question("compare-against", f"--target {one} --against {other}")
    yield question("compare-by", f"--target {one} --by author")
    yield question("compare-split", f"--target {one} --split-at {SPLIT_DAYS[size]}")
    yield question("why", f"--target {one}")
    yield question("report", f"--output {size}.html")
    yield question("check", "")
    draw = f"tdsc audit {size}-copy --draw 100"
    yield writing("audit", draw, f"{size}-sheet.csv", "score", prepare=partial(copy_store, size))
    labels = f"tdsc audit {size}-copy --labels {size}-labels.csv"
    yield row("audit-labels", labels, "audit", prepare=partial(label_sheet, size))
    purge = f"tdsc purge {size}-copy --ids {size}-ids.txt"
    yield row("purge", purge, "score", prepare=partial(copy_store, size))
    yield writing("rescore", f"tdsc rescore {size}", f"{size}-rescored", "score")
    yield row("compare-with", f"tdsc compare {size} --with {size}-rescored", "rescore")
    yield row("predict", f"tdsc predict $({size}.txt)", posts="")
    yield row("explain", f"tdsc explain $({size}.txt) --target {one} --model {model}", posts="")
    labelled = f"{size}-labelled"
    yield row("evaluate", f"tdsc evaluate {model} {labelled}.jsonl.gz", posts=labelled)
    yield row("python-predict", f"in_python predict {file}")
    yield row("python-score", f"in_python score {file}")
    yield row("python-table", f"in_python table {size}", "score")


ROWS = {
    row.name: row
    for row in (
        *_congress_rows(),
        Row("help", "tdsc --help", runs=3),
        Row("python-load", "in_python load default"),
        *_pool_rows("small"),
        *_pool_rows("large"),
        Row("train", "tdsc train configs/demo.yaml --output bundle", writes="bundle"),
    )
}
