import pytest

from benchmarks.papers import runs, schedule
from tests.in_process import SAMPLE


@pytest.mark.slow
def test_an_election2_row_runs_on_a_users_own_files(tmp_path, monkeypatch):
    header, *rows = (SAMPLE / "targets.csv").read_text().splitlines(keepends=True)
    (tmp_path / "train.csv").write_text("".join([header, *rows[:100]]))
    (tmp_path / "test.csv").write_text("".join([header, *rows[100:]]))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runs, "RESULTS", tmp_path)
    run = "target-dep-plus-election2+features.vectors=default"
    run += "+data.train=train.csv+data.test=test.csv"
    assert schedule.train_all(schedule.in_order([[run]]), jobs=1, gpu_jobs=0) == []
    result = runs.read_result(run)
    gold = "".join(str(label) * sum(row) for label, row in enumerate(result["confusion"]))
    assert len(gold) == result["examples"] == 32
    assert sum(map(str.__eq__, gold, result["predicted"])) == 32 * result["accuracy"]
