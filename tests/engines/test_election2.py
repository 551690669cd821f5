import pytest

from benchmarks.papers import runs
from tests.in_process import SAMPLE


@pytest.mark.slow
def test_an_election2_row_runs_on_a_users_own_files(tmp_path, monkeypatch):
    header, *rows = (SAMPLE / "targets.csv").read_text().splitlines(keepends=True)
    folder = tmp_path / "targeted" / "election2"
    folder.mkdir(parents=True)
    (folder / "train.csv").write_text("".join([header, *rows[:100]]))
    (folder / "test.csv").write_text("".join([header, *rows[100:]]))
    monkeypatch.setenv("TDSC_DATA", str(tmp_path))
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setattr(runs, "RESULTS", tmp_path)
    monkeypatch.setattr(runs, "BUNDLES", tmp_path)
    run = "target-dep-plus-election2+features.vectors=default"
    runs.train_and_record(run)
    result = runs.read_result(run)
    gold = "".join(str(label) * sum(row) for label, row in enumerate(result["confusion"]))
    assert len(gold) == result["examples"] == 32
    assert sum(map(str.__eq__, gold, result["predicted"])) == 32 * result["accuracy"]
