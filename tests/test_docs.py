import os
import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from tdsc.cli.running import run
from tests.in_process import ROOT, SAMPLE, read_table, score


def test_the_queries_on_a_store_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    score([SAMPLE / "posts.jsonl"], tmp_path / "build" / "demo", keep_text=True)
    queries = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "store.md").read_text(), re.DOTALL
    )
    for query, expected in zip(queries, ["2026-05-05", "dana whitfield", "false"], strict=True):
        exec(query, {})
        assert expected in capsys.readouterr().out


def test_the_guide_leads_to_its_sentence(tmp_path, monkeypatch, capsys):
    """The sheet is model-labelled, by each sample post's number."""
    labels = dict.fromkeys([5, 10, 15, 16, 23, 25, 32, 37, 38, 43], "positive")
    labels |= dict.fromkeys([6, 27, 33, 36], "neutral")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tdsc").symlink_to(ROOT / "tdsc")
    page = (ROOT / "docs" / "guide.md").read_text()
    for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
        subprocess.run(["sh", "-ec", re.sub(r"(?m)^tdsc .*", "", block)], check=True)
        for command in re.findall(r"(?m)^tdsc (.*)", block):
            assert run(shlex.split(command)).status == 0
        if "--draw" in block:
            sheet = pd.read_csv("sheet.csv")
            sheet["label"] = [labels.get(int(x[-2:]), "negative") for x in sheet["post_id"]]
            sheet.to_csv("sheet.csv", index=False)
    [expected], printed = re.findall(r"Audited: .*", page), capsys.readouterr().out.splitlines()[-1]
    number = re.compile(r"\d+\.\d+")
    assert number.sub("", printed) == number.sub("", expected)
    assert [*map(float, number.findall(printed))] == pytest.approx(
        [*map(float, number.findall(expected))], abs=0.021
    )


def test_the_architecture_page_adds_a_platform_with_one_file(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text()
    lines, source = re.findall(r"```(?:json|python)\n(.*?)```", page, re.DOTALL)
    shutil.copytree(ROOT / "tdsc", tmp_path / "tdsc", copy_function=os.symlink)
    (tmp_path / "tdsc" / "readers" / "platforms" / "parrot.py").write_text(source)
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
    (tmp_path / "ids.txt").write_text("https://parrot.example/pq-81f3a")
    command = "-B -m tdsc purge store --ids ids.txt"
    subprocess.run([sys.executable, *command.split()], cwd=tmp_path, check=True)
    assert read_table(tmp_path / "store", "posts") == []
