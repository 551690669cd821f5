import re

from tests.in_process import ROOT, SAMPLE, score


def test_the_three_queries_on_a_store_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    score([SAMPLE / "posts.jsonl"], tmp_path / "build" / "demo", keep_text=True)
    queries = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "store.md").read_text(), re.DOTALL
    )
    for query, expected in zip(queries, ["2026-05-05", "dana whitfield", "false"], strict=True):
        exec(query, {})
        assert expected in capsys.readouterr().out
