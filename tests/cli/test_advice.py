"""What `tdsc score` says about its targets. The posts are invented."""

import shlex

import pytest

from tdsc.cli.commands.score_advice import warn_if_authors_are_ids
from tdsc.cli.running import run
from tdsc.config import ScoreConfig
from tdsc.scoring.preflight import plan_scoring
from tests.in_process import read_table, write_jsonl

TEXTS = ["Dana Whitfield spoke well today", "I think Whitfield lied", "Thank you @DanaWhitfield"]


@pytest.fixture
def tdsc(tmp_path, monkeypatch, capsys):
    """Return a function that runs a command line beside a file whose name needs quoting."""
    monkeypatch.chdir(tmp_path)
    rows = [
        {"id": f"p{n}", "date": "2026-05-04", "my words": text} for n, text in enumerate(TEXTS * 3)
    ]
    write_jsonl(tmp_path / "it's $HOME.jsonl", rows)
    return lambda command: (run(shlex.split(command)).status, *capsys.readouterr())


SCORE = """score "it's $HOME.jsonl" --text-column 'my words' --model fast"""


def test_a_summary_ends_with_the_commands_that_join_a_split_target(tdsc, tmp_path):
    _, out, _ = tdsc(f"{SCORE} --output store")
    *_, names, _, draft, rescore = out.splitlines()
    assert names == "  dana whitfield, whitfield, @danawhitfield"
    assert tdsc(draft.removeprefix("  tdsc "))[0] == 0
    assert tdsc(rescore.removeprefix("  tdsc "))[0] == 0
    [row] = read_table(tmp_path / "store-2", "target_sentiment")
    assert (row["target"], row["posts"]) == ("Dana Whitfield", 9)


@pytest.mark.parametrize(("name", "is_advised"), [("Dana Whitfield", True), ("ferry", False)])
def test_with_a_watchlist_only_its_own_targets_get_the_advice(tdsc, tmp_path, name, is_advised):
    (tmp_path / "watchlist.yaml").write_text(f"targets: [{{name: {name}, type: person}}]")
    _, out, _ = tdsc(f"{SCORE} --output store --targets watchlist.yaml")
    assert ("store/watchlist.yaml --output watchlist-2.yaml" in out) == is_advised


@pytest.mark.parametrize("author", ["4711", "did:plc:gull", "channel47", "UC" + "g" * 22, "gull"])
def test_authors_that_are_ids_need_accounts(tmp_path, capsys, author):
    rows = [{"date": "2026-05-04", "author": name, "text": "Hello"} for name in ("tern", author)]
    inputs = [str(write_jsonl(tmp_path / "a.jsonl", rows))]
    config = ScoreConfig(model="fast", skip_self_mentions=True)
    warn_if_authors_are_ids(plan_scoring(inputs, str(tmp_path / "store"), config))
    assert ("under `accounts`" in capsys.readouterr().err) == (author != "gull")
