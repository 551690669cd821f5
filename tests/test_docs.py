import os
import re
import shutil
import subprocess
import sys

from tests.in_process import ROOT, SAMPLE, read_table, score


def test_the_three_queries_on_a_store_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    score([SAMPLE / "posts.jsonl"], tmp_path / "build" / "demo", keep_text=True)
    queries = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "store.md").read_text(), re.DOTALL
    )
    for query, expected in zip(queries, ["2026-05-05", "dana whitfield", "false"], strict=True):
        exec(query, {})
        assert expected in capsys.readouterr().out


def test_the_architecture_page_adds_a_platform_with_one_file(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text()
    lines, source = re.findall(r"```(?:json|python)\n(.*?)```", page, re.DOTALL)
    shutil.copytree(ROOT / "tdsc", tmp_path / "tdsc", copy_function=os.symlink)
    (tmp_path / "tdsc" / "platforms" / "parrot.py").write_text(source)
    (tmp_path / "a.jsonl").write_text(lines)
    command = "-B -m tdsc score a.jsonl --output store --model fast --report a.html"
    subprocess.run([sys.executable, *command.split()], cwd=tmp_path, check=True)
    posts = read_table(tmp_path / "store", "posts")
    assert [(x["post_id"], x["platform"], x["is_retweet"]) for x in posts] == [
        ("pq-81f3a", "parrot", False),
        ("pq-90c1e", "parrot", True),
    ]
    [daily] = read_table(tmp_path / "store", "target_sentiment")
    assert (daily["target"], daily["authors"]) == ("marcus bell", 2)
    assert "https://parrot.example/pq-81f3a" in (tmp_path / "a.html").read_text()
