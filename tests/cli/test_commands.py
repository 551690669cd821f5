"""The commands that need no Ray, and every refusal that comes before it starts."""

import json
import shutil

import pytest

from tdsc.cli import running
from tdsc.cli.scoring_summary import summary_as_json
from tests.in_process import ROOT, SAMPLE, score

POSTS, TARGETS, DEMO = SAMPLE / "posts.jsonl", SAMPLE / "targets.csv", ROOT / "configs/demo.yaml"


@pytest.fixture
def tdsc(monkeypatch, capsys, tmp_path):
    """Return a function that runs a command, and gives its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return running.run(list(map(str, arguments))).status, *capsys.readouterr()

    return run


def test_predict_prints_json_and_notes_an_absent_name(tdsc):
    arguments = "I love Nora May", "--target", "nora may", "--target", "Bell", "--json"
    status, out, err = tdsc("predict", *arguments)
    [mention] = json.loads(out)
    assert (status, err) == (0, "Bell is not in the text.\n")
    assert list(mention.items())[:5] == [
        ("text", "Nora May"),
        ("start", 7),
        ("end", 15),
        ("target", "nora may"),
        ("label", "positive"),
    ]
    assert list(mention)[5:] == ["p_negative", "p_neutral", "p_positive"]


def test_predict_says_when_there_is_no_target(tdsc):
    assert tdsc("predict", "") == (0, "No target found. Name one with --target.\n", "")
    assert tdsc("predict", "", "--json") == (0, "[]\n", "")


def test_markup_and_control_codes_in_a_text_are_printed_as_text(tdsc):
    name = "[red]May\x1b[2J[/red]"
    _, out, _ = tdsc("predict", f"I love {name}", "--target", name)
    assert "[red]May [2J[/red]" in out


def test_evaluate_prints_json_and_a_table_that_agree(tdsc, tiny_bundle):
    status, out, err = tdsc("evaluate", "default", TARGETS, "--json")
    scores = json.loads(out)
    assert (status, err, scores["examples"]) == (0, "", 132)
    assert scores["accuracy"] > 0.7
    scores = json.loads(tdsc("evaluate", tiny_bundle, TARGETS, "--json")[1])
    alone = scores["members"]["macro_f1"]
    assert (
        f"{scores['macro_f1']:.3f}   each of 2 members alone: "
        f"{alone['mean']:.3f} ± {alone['standard_deviation']:.3f}"
    ) in tdsc("evaluate", tiny_bundle, TARGETS)[1]


def test_evaluate_compares_two_bundles(tdsc, tiny_bundle):
    one, other = (
        json.loads(tdsc("evaluate", bundle, TARGETS, "--json")[1])
        for bundle in ("default", tiny_bundle)
    )
    _, out, err = tdsc("evaluate", "default", TARGETS, "--against", tiny_bundle)
    assert f": {one['macro_f1'] - other['macro_f1']:+.3f}, 95% interval " in out
    assert (out.count("p = "), "No verdict: one of the two has learned" in out) == (1, True)
    assert err.startswith(f"Warning: {tiny_bundle} was trained")


def test_explain_colours_a_terminal_and_writes_a_page(tdsc, tmp_path, monkeypatch):
    arguments = "explain", "[b]Bell[/b] is a liar\x1b[2J", "--target", "bell"
    status, out, _ = tdsc(*arguments)
    assert status == 0
    assert out.startswith("Bell (3 to 7) is ")
    assert "[b]Bell[/b] is a liar [2J" in out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    assert "48;2;245;140;60mliar" in tdsc("explain", "Bell is a liar", "--target", "bell")[1]
    assert tdsc(*arguments, "--output", "a.html") == (0, "Wrote a.html\n", "")
    assert ">liar</span>" in (tmp_path / "a.html").read_text()


def test_evaluate_warns_of_a_file_that_was_trained_on(tdsc, tiny_bundle):
    assert "it scores too well on them" in tdsc("evaluate", tiny_bundle, TARGETS)[2]


def test_a_night_with_no_new_file_and_a_purge_need_no_workers(tdsc, tmp_path):
    score([POSTS], tmp_path / "store", timezone="Asia/Tokyo", model="default")
    (tmp_path / "night.yaml").write_text("timezone: Europe/Paris")
    arguments = "score", POSTS, "--output", "store", "--config", "night.yaml"
    assert tdsc(*arguments)[0] == 2
    status, out, err = tdsc(*arguments, "--timezone", "Asia/Tokyo")
    assert (status, err) == (0, "")
    assert out.startswith("Files read     0 (1 seen before)\nPosts read     0\n")

    (tmp_path / "ids.txt").write_text("sample-01\nunknown\n1.2E+18\n")
    status, out, err = tdsc("purge", "store", "--ids", "ids.txt", "--json")
    assert (status, json.loads(out)) == (2, {"ids": 2, "posts_removed": 1, "days": 1})
    assert "ids.txt, line 3: 1.2E+18 has lost digits" in err


def test_rescore_ends_with_status_2_if_an_input_is_gone(tdsc, tmp_path):
    score([shutil.copy(POSTS, tmp_path)], tmp_path / "store")
    (tmp_path / POSTS.name).unlink()
    status, out, err = tdsc("rescore", "store", "--output", "new", "--json")
    assert (status, json.loads(out)["inputs_gone"]) == (2, [str(tmp_path / POSTS.name)])
    assert "posts.jsonl: gone" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", "gone.csv", "--output", "out"], "gone.csv: no such file"),
        (["score", TARGETS, "--output", "out"], "--time-column"),
        (["score", POSTS, "--output", "gs://bucket/out"], "not a local path"),
        (["score", POSTS, "--output", "out", "--targets", DEMO], "unknown key data"),
        (["rescore", "gone", "--output", "out"], "no such store"),
        (["purge", "gone", "--ids", "file"], "no such store"),
        (["purge", "broken", "--ids", "file"], "not a store"),
        (["purge", "gone", "--ids", "gone.txt"], "gone.txt: no such file"),
        (["score", POSTS, "--output", "file/out"], "Not a directory"),
        (["score", POSTS, "--output", "out", "--model", "broken"], "the bundle is damaged"),
        (["score", POSTS, "--output", "out", "--config", DEMO], "unknown key data"),
        (["train", "gone.yaml", "--output", "out"], "gone.yaml: No such file"),
        (["train", DEMO, "training.epoch=1", "--output", "out"], "unknown key training.epoch"),
        (["train", DEMO, "data.train=gone.csv", "--output", "out"], "gone.csv: no such file"),
        (["train", DEMO, "features.vectors=none", "--output", "out"], "no such spaCy pipeline"),
        (["train", DEMO, "--output", "file"], "exists already"),
        (["evaluate", "default", "gone.raw"], "gone.raw: no such file"),
        (["evaluate", "broken", TARGETS], "the bundle is damaged"),
        (["evaluate", "default", TARGETS, "--against", "gone"], "no such bundle"),
        (["explain", "May won", "--target", "Bell"], "Bell is not in the text"),
        (["explain", "May won", "--target", "May", "--output", "file"], "End --output with .html"),
        (["explain", "May won", "--target", "May", "--output", "gone/a.html"], "No such file"),
        (["predict", "text", "--model", "gone"], "no such bundle"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(tdsc, tmp_path, arguments, cause):
    (tmp_path / "file").touch()
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "bundle.json").write_text("{")
    status, out, err = tdsc(*arguments)
    [line] = err.splitlines()
    assert (status, out) == (2, "")
    assert cause in line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "file"]


def test_check_names_each_fault_and_its_remedy_and_mends_what_it_can(tdsc, tmp_path):
    score([POSTS], tmp_path / "store")
    status, out, _ = tdsc("check", "store")
    assert (status, out.splitlines()[1:]) == (0, ["Days checked   2", "Faults         0"])
    for name in ("ledger.json", "posts/date=2026-05-04/part-0.parquet"):
        (tmp_path / "store" / name).unlink()
    status, out, err = tdsc("check", "store")
    assert (status, out.splitlines()[-1]) == (2, "Faults         2")
    assert "ledger.json: missing. Restore it from a copy, or run `tdsc check STORE --mend`" in err
    status, out, _ = tdsc("check", "store", "--mend", "--json")
    result = json.loads(out)
    assert (status, result["mended"]) == (2, ["ledger.json"])
    assert [fault["file"] for fault in result["faults"]] == ["posts/date=2026-05-04/part-0.parquet"]


def test_purge_takes_the_ids_of_a_table_that_has_a_message(tdsc, tmp_path):
    score([POSTS], tmp_path / "store")
    (tmp_path / "gone.csv").write_text("id,message\nsample-01,not found\nsample-02,deleted\n")
    status, out, _ = tdsc("purge", "store", "--ids", "gone.csv", "--json")
    assert (status, json.loads(out)["posts_removed"]) == (0, 2)


def test_the_summary_names_the_flag_for_an_author_column_that_is_not_known(tmp_path):
    (tmp_path / "a.csv").write_text("date,said_by,text\n2026-05-04,gull,Rain\n")
    [note] = summary_as_json(score([tmp_path / "a.csv"], tmp_path / "store"))["notes"]
    assert "said_by" in note
    assert "--author-column" in note
    named = score([tmp_path / "a.csv"], tmp_path / "named", columns={"author": "said_by"})
    assert summary_as_json(named)["notes"] == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "id,url\nsample-01,https://x.com/gull/status/1243239428241448961\n",
            "list the links alone",
        ),
        ("1243239428241440000\n", "rounded these ids to 15 digits"),
    ],
)
def test_purge_does_not_pass_over_a_list_that_misleads(tdsc, tmp_path, content, message):
    score([POSTS], tmp_path / "store")
    (tmp_path / "gone.csv").write_text(content)
    status, out, err = tdsc("purge", "store", "--ids", "gone.csv", "--json")
    assert (status, json.loads(out)["posts_removed"]) == (2, 0)
    assert message in err
