import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from docs import generate_reference
from tdsc.cli.running import run
from tests.in_process import ROOT, SAMPLE, read_table, score

DOCS = ROOT / "docs"


def test_the_queries_on_a_store_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    score([SAMPLE / "posts.jsonl"], tmp_path / "build" / "demo", keep_text=True)
    queries = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/operator/store.md").read_text(), re.DOTALL
    )
    for query, expected in zip(queries, ["2026-05-05", "dana whitfield", "false"], strict=True):
        exec(query, {})
        assert expected in capsys.readouterr().out


def blocks_in(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def run_commands(block):
    """Run a block of a page: each `tdsc` command in this process, and any other line in a shell."""
    for line in block.replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "tdsc":
            assert run(arguments).status == 0, line
        elif program == "cd":
            os.chdir(*arguments)
        elif program != "source":
            print(subprocess.check_output(line, shell=True, text=True))


def without_figures(text):
    """Return the words of a text. Its numbers change whenever a shipped model is trained again."""
    return " ".join(re.findall(r"[A-Za-z]\w+", re.sub(r"\b[0-9a-f]{16}\b", "", text)))


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    (tmp_path / "tdsc").symlink_to(ROOT / "tdsc")


def test_the_tutorial_prints_what_it_shows_and_draws_its_chart(checkout, capsys):
    page = DOCS / "analyst" / "tutorial.md"
    for block in blocks_in(page, "sh"):
        run_commands(block)
        if "--draw" in block:  # any labels will do that keep Whitfield ahead
            sheet = pd.read_csv("sheet.csv")
            sheet["label"] = np.where(sheet["target"] == "Marcus Bell", "negative", "positive")
            sheet.to_csv("sheet.csv", index=False)
    printed = without_figures(capsys.readouterr().out)
    for line in "".join(blocks_in(page, "text")).splitlines():
        assert without_figures(line) in printed
    assert "Marcus Bell" in Path("chart.svg").read_text()


def test_the_readmes_five_commands_run(checkout):
    _, week, _ = blocks_in(ROOT / "README.md", "sh")
    run_commands(week.replace("--output my-store", "--output my-store --model fast"))
    assert len(pd.read_csv("sheet.csv")) == 200


def test_the_generated_reference_is_up_to_date():
    for path, text in generate_reference.pages().items():
        assert path.read_text() == text, "run `make docs`"


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text()))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*ROOT.glob("*.md"), *DOCS.rglob("*.md")]:
        for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text()):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_in(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_the_architecture_page_names_files_that_exist():
    names = re.findall(r"`([a-z]\w+/[\w/]+\.py)`", (DOCS / "architecture.md").read_text())
    missing = {name for name in names if not (ROOT / "tdsc" / name).exists()}
    assert len(names) > 20
    assert missing == {"tdsc/readers/platforms/parrot.py"}  # the example


def test_the_readme_and_the_analysts_pages_stay_short():
    assert len((ROOT / "README.md").read_text().split()) < 700
    assert sum(len(page.read_text().split()) for page in DOCS.glob("analyst/*.md")) < 9_000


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
