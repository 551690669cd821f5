"""The tables in docs/ are what the recorded runs of today's configs give."""

import pytest

from benchmarks.papers import tables
from benchmarks.papers.runs import RESULTS, config_of, read_result
from benchmarks.papers.tables import Table, load_tables, markdown, page_with_tables
from tdsc.evaluation.measures import label_scores
from tests.in_process import ROOT

TABLES = load_tables()
RUNS = sorted({run for table in TABLES.values() for run in table.runs})


def test_every_config_is_a_row_and_names_its_model():
    files = {path.stem for path in (ROOT / "configs" / "papers").glob("*.yaml")}
    assert files == {run.partition("+")[0] for run in RUNS}
    assert [run for run in RUNS if not run.startswith(config_of(run).model.name)] == []


def test_every_result_is_of_a_row_as_it_is_configured_now():
    assert {path.stem for path in RESULTS.glob("*.json")} == set(filter(read_result, RUNS))


@pytest.mark.parametrize("paper", ["mttdsc", "rgat"])
def test_the_docs_hold_the_recorded_tables(paper):
    page = (ROOT / "docs" / f"{paper}.md").read_text()
    assert page == page_with_tables(page, TABLES)
    assert all(f"<!-- table {name} -->" in page for name in TABLES if TABLES[name].paper == paper)


def test_a_row_shows_ours_beside_the_papers_or_says_why_not(monkeypatch):
    def result(predicted):
        alone = {"macro_f1": {"mean": 0.5, "standard_deviation": 0.012}}
        scores = label_scores([0, 0, 1, 2], list(map(int, predicted)))
        return scores | {"predicted": predicted, "seeds": [0, 1, 2], "members": alone}

    monkeypatch.setattr(tables, "read_result", {"a": result("0012"), "b": result("0010")}.get)
    rows = [
        {"name": "A", "run": "a"},
        {"name": "B", "run": "b", "paper": [70.04, 0.3]},
        {"name": "C", "run": "c", "paper": [60, None]},
        {"name": "D", "paper": [50, 0.5]},
    ]
    table = Table(paper="x", measures=["accuracy", "mean_absolute_error"], against="a", rows=rows)
    assert markdown(table).splitlines()[2:] == [
        "| A | 100.0 | 0.000 | 50.0 ± 1.2 | 0–2 |  |",
        "| B | 75.0 (70.04) | 0.500 (0.3) | 50.0 ± 1.2 | 0–2 | 1.00 |",
        "| C: not run | (60.0) |  |  |  |  |",
        "| D: not rebuilt | (50.0) | (0.5) |  |  |  |",
    ]
