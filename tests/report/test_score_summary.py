"""The summary of `tdsc score` puts the watchlist first, as the report does."""

from tdsc.cli.running import run
from tests.in_process import write_jsonl


def test_the_watchlist_gets_the_table_and_other_names_one_line(tmp_path, capsys):
    texts = [f"I really like what @gull said on day {n}" for n in range(3)]
    texts += [f"I really like what @tern{n % 11} said on day {n}" for n in range(22)]
    texts.append("I really like what Marcus Bell said")
    posts = write_jsonl(tmp_path / "a.jsonl", [{"date": "2026-05-04", "text": x} for x in texts])
    watchlist = tmp_path / "watchlist.yaml"
    watchlist.write_text("targets: [{name: Marcus Bell, type: person}]")
    flags = ["--targets", str(watchlist), "--model", "fast", "--engine", "local"]
    assert run(["score", str(posts), "--output", str(tmp_path / "store"), *flags]).status == 0
    heading, _, _, row, others = capsys.readouterr().out.split("\n\n")[1].splitlines()
    assert heading == "Your watchlist on 2026-05-04"
    assert row.startswith("Marcus Bell")
    assert others == "Most posts that day on other names: 3 on @gull, 2 on @tern0, 2 on @tern1"
