import pytest
import yaml

import tdsc
from benchmarks.papers import runs
from tests.in_process import SAMPLE, read_table, write_jsonl


def test_a_model_with_a_parser_and_an_encoder_trains_and_scores_on_ray(
    start_tdsc, config_for, tmp_path
):
    config = config_for("rgat-bert", "training.members=2", "training.threads=64")
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(config.model_dump()))
    text = "Never voting for @bell again, what a disgrace"
    write_jsonl(tmp_path / "a.jsonl", [{"date": "2026-05-04", "text": text}])
    on_ray = "--model bundle --output store --engine ray"
    for command in "train c.yaml --output bundle", f"score a.jsonl {on_ray}":
        process = start_tdsc(*command.split())
        _, err = process.communicate(timeout=400)
        assert process.returncode == 0, err
    [stored] = read_table(tmp_path / "store", "mentions")
    [[predicted]] = tdsc.load(tmp_path / "bundle").predict([text])
    assert stored["p_negative"] == pytest.approx(predicted.p_negative, abs=1e-4)


def test_a_teacher_labels_on_ray_and_its_student_trains(start_tdsc, config_for, trained, tmp_path):
    teacher = (
        f"teacher={{bundle: {trained('blind-encoder')[1]}, posts: {{$TDSC_SAMPLE/posts.jsonl: 9}}}}"
    )
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(config_for("blind-lstm", teacher).model_dump()))
    process = start_tdsc("train", "c.yaml", "--output", "bundle")
    _, err = process.communicate(timeout=400)
    assert process.returncode == 0, err
    assert "The teacher is labelling 9 posts" in err
    assert "| model-labelled |" in (tmp_path / "bundle" / "README.md").read_text()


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
