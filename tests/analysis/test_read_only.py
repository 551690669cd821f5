"""A question changes nothing in a store."""

import shutil

import pandas as pd

from tests.in_process import CASES


def files_in(store):
    """Return when each file or folder was last changed, and each file's content."""
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in [store, *store.rglob("*")]
    }


def test_no_question_writes_to_an_audited_store(tdsc, own_race):
    tdsc("audit", own_race, "--draw", 25, "--target", "may", "--output", "sheet.csv")
    pd.read_csv("sheet.csv").assign(label="neutral").to_csv("sheet.csv", index=False)
    tdsc("audit", own_race, "--labels", "sheet.csv")
    before = files_in(own_race)
    tdsc("table", own_race, "--by", "party")
    tdsc("compare", own_race, "--target", "may", "--split-at", "2026-05-03")
    tdsc("compare", own_race, "--with", own_race)
    tdsc("audit", own_race)
    tdsc("report", own_race, "--output", "report.html")
    assert files_in(own_race) == before


def test_a_question_does_not_upgrade_an_older_store(tdsc, tmp_path):
    store = shutil.copytree(CASES.with_name("released") / "store-3", tmp_path / "store")
    before = files_in(store)
    tdsc("table", store)
    assert files_in(store) == before
