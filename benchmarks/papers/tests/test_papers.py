"""The tables in docs/ are what the recorded runs of today's configs give."""

from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.papers import __main__ as command
from benchmarks.papers import inputs, member, runs, schedule, speed, stand_in, tables
from benchmarks.papers.attachment import attachment, read_tweets
from benchmarks.papers.runs import RESULTS, config_of, read_result
from benchmarks.papers.tables import Table, load_tables, markdown, page_with_tables
from benchmarks.papers.tweet_vectors import train_vectors
from tdsc.bundle.save_and_load import load_bundle
from tdsc.evaluation.measures import label_scores
from tdsc.records import Example
from tests.in_process import ROOT, SAMPLE, train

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
    page = (ROOT / "docs" / "researcher" / f"{paper}.md").read_text()
    assert page == page_with_tables(page, TABLES)
    assert all(f"<!-- table {name} -->" in page for name in TABLES if TABLES[name].paper == paper)


def test_a_rows_name_says_whether_it_has_the_transformer_parser():
    for row in (row for table in TABLES.values() for row in table.rows):
        parser = "en_core_web_trf" if row.name.endswith(", trf") else "en_core_web_sm"
        assert config_of(row.run).features.parser == parser, row.run


def test_every_row_has_all_of_its_seeds():
    assert [run for run in RUNS if runs.recorded_seeds(run) < len(runs.seeds_of(run))] == []


def test_speed_counts_posts_and_not_their_targets(tiny_bundle, monkeypatch):
    examples = [Example("Bell beat Raman", (span,), 1) for span in [(0, 4), (10, 15)]]
    monkeypatch.setattr(speed, "time", SimpleNamespace(monotonic=count(step=0.125).__next__))
    # Each look at the clock takes an eighth of a second: 39 passes, and 40 looks, in 5 seconds.
    assert speed.posts_a_second(load_bundle(tiny_bundle).ensemble, examples) == 8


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
    ]
    table = Table(paper="x", measures=["accuracy", "mean_absolute_error"], against="a", rows=rows)
    assert markdown(table).splitlines()[2:] == [
        "| A | 100.0 | 0.000 | 50.0 ± 1.2 | 0–2 |  |",
        "| B | 75.0 (70.04) | 0.500 (0.3) | 50.0 ± 1.2 | 0–2 | 1.00 |",
        "| C: not run | (60.0) |  |  |  |  |",
    ]


def test_a_lead_has_welchs_interval(monkeypatch):
    def result(by_seed):
        alone = {"macro_f1": {"mean": 0.5, "standard_deviation": 0.01}}
        more = {"predicted": "012", "seeds": [0, 1, 3], "macro_f1_by_seed": by_seed}
        return label_scores([0, 1, 2], [0, 1, 2]) | more | {"members": alone}

    results = {"a": result([0.70, 0.71, 0.72]), "b": result([0.68, 0.69, 0.70])}
    monkeypatch.setattr(tables, "read_result", results.get)
    table = Table(paper="x", measures=[], against="a", leads=True, rows=[{"name": "B", "run": "b"}])
    # The standard error is √(2/3), and t with four degrees of freedom is 2.776.
    assert markdown(table).endswith("| 0, 1, 3 | 1.00 | +2.0 (-0.3 to +4.3) |")


def test_every_row_gets_a_seed_before_any_gets_two(monkeypatch):
    monkeypatch.setattr(schedule, "seeds_of", lambda run: range(3))
    order = schedule.in_order([["a", "b"], ["c", "a"]])
    assert " ".join(f"{run}{seed}" for run, seed in order) == "a0 b0 c0 a1 b1 a2 b2 c1 c2"


def test_a_row_that_lacks_a_corpus_or_a_parser_stops_no_other(
    config_for, tmp_path, monkeypatch, capsys
):
    configs = {
        "tdgru-dong": config_for("tdgru"),
        "tdgru-election2": config_of("tdgru-election2"),
        "mttdsc-election2": config_of("mttdsc-election2"),
        "rgat-laptop": config_for("rgat", "features.parser=en_core_web_none"),
    }
    trained = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TDSC_DATA", str(tmp_path))
    monkeypatch.setattr("sys.argv", ["papers", *configs])
    monkeypatch.setattr(inputs, "config_of", configs.get)
    monkeypatch.setattr(command, "train_all", lambda seeds, *_: trained.extend(seeds) or [])
    monkeypatch.setattr(command, "write_docs", lambda tables: None)
    with pytest.raises(SystemExit, match="2"):
        command.main()
    assert {run for run, _ in trained} == {"tdgru-dong"}
    corpus, parser, last = capsys.readouterr().err.splitlines()
    assert corpus.startswith(f"Rows left as they are, 2: {tmp_path}/model-labelled/")
    assert "python -m spacy download en_core_web_none" in parser
    assert last == "Not trained: tdgru-election2, mttdsc-election2, rgat-laptop"


def test_seeds_trained_apart_score_as_the_bundle_of_tdsc_train(config_for, tmp_path, monkeypatch):
    rows = (SAMPLE / "targets.csv").read_text().splitlines(keepends=True)
    (tmp_path / "test.csv").write_text("".join(rows[:60]))
    config = config_for("tdgru", "training.members=2", f"data.test={tmp_path / 'test.csv'}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runs, "RESULTS", tmp_path)
    for module in runs, member:
        monkeypatch.setattr(module, "config_of", lambda run: config)
    for seed in 1, 0:
        member.train_seed("row", seed, "cpu")
    runs.record("row")
    result, bundle = read_result("row"), train(config, tmp_path / "bundle")
    [expected] = bundle.metrics["test"].values()
    np.testing.assert_allclose(result["soft_confusion"], expected["soft_confusion"], atol=1e-3)
    assert result["epochs"] == [own["epoch"] for own in bundle.metrics["members"]]
    assert np.mean(result["macro_f1_by_seed"]) == expected["members"]["macro_f1"]["mean"]
    runs.seed_file("row", 1).unlink()
    runs.record("row")
    assert read_result("row") == result


def test_the_stand_in_takes_as_many_posts_with_one_name_as_with_several():
    name, topic = {"type": "person"}, {"type": "topic"}
    posts = {"a": [name, name], "A!": [name, name], "b": [topic]} | dict.fromkeys(
        "cde", (name, topic)
    )
    chosen = stand_in.select({"text": text, "targets": own} for text, own in posts.items())
    assert sorted((post["targets"] for post in chosen), key=len) == [[name], [name, name]]


def test_words_in_like_contexts_get_like_vectors():
    texts = ["we love cats", "we love dogs", "vote for bell", "vote for raman"] * 8
    vectors = dict(zip(*train_vectors(texts, size=6), strict=True))
    np.testing.assert_allclose(vectors["cats"], vectors["dogs"], atol=1e-3)
    assert abs(vectors["cats"] @ vectors["bell"]) < 1e-2


def test_attachment_leaves_out_punctuation_and_can_forgive_direction():
    rows = [("we", "X", 2), ("won", "X", 0), ("big", "X", 2), ("now", "X", 2), ("!", "PUNCT", 2)]
    lines = (f"{n}\t{word}\t_\t{tag}\t_\t_\t{head}" for n, (word, tag, head) in enumerate(rows, 1))
    tweets = read_tweets("\n".join(["# text = invented", *lines]))
    assert attachment(tweets, [[0, 0, 1, 2, 1]]) == {"directed": 0.25, "undirected": 0.5}
