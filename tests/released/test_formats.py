"""Stores and bundles as released versions wrote them. Never rewrite these folders: add new ones.

store-1 has the first 12 sample posts, scored with the miniature bundle in its `models/` folder
and with the recogniser that `ruler` builds. store-2 has them too, with a watchlist and two ids
purged. Its copy of that bundle is left out. store-3 has the first 24, and a miniature blind and
calibrated bundle of format 2.
"""

import json
import shutil
from dataclasses import astuple
from pathlib import Path

import pytest
import spacy

import tdsc
from tdsc.places import place_at
from tdsc.store.health import read_runs
from tdsc.store.purge import purge_posts
from tdsc.store.tables import FORMAT_VERSION
from tests.in_process import SAMPLE, assert_same_tables, read_table, score, write_jsonl

STORE = Path(__file__).parent / "store-1"
BUNDLE = STORE / "models" / "bundle"
ROWS = [json.loads(line) for line in (SAMPLE / "posts.jsonl").read_text().splitlines()]


def ruler():
    nlp = spacy.blank("en")
    names = ["Dana Whitfield", "Marcus Bell", "Priya Raman"]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": n} for n in names])
    nlp.to_disk("ruler")
    return "spacy:ruler"


@pytest.mark.parametrize("store", [STORE, STORE.with_name("store-3")], ids=lambda x: x.name)
def test_a_bundle_gives_the_scores_that_it_gave(store):
    texts, stored = {row["id"]: row["text"] for row in ROWS}, read_table(store, "mentions")
    assert len(stored) >= 8
    model = tdsc.load(store / "models" / "bundle")
    for row in stored:
        spans = [(x["start"], x["end"]) for x in stored if x["post_id"] == row["post_id"]]
        [mentions] = model.predict([texts[row["post_id"]]], [spans])
        [mention] = (x for x in mentions if x.start == row["start"])
        expected = row["p_negative"], row["p_neutral"], row["p_positive"]
        assert astuple(mention)[5:] == pytest.approx(expected, abs=1e-4)


def test_a_format_1_store_takes_more_posts_and_keeps_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"model": str(BUNDLE), "recogniser": ruler()}
    old = shutil.copytree(STORE, tmp_path / "old")
    summary = score([write_jsonl(tmp_path / "more.jsonl", ROWS[6:])], old, **options)
    assert summary.tally.skipped == {"duplicate": 6}
    score([SAMPLE / "posts.jsonl"], tmp_path / "new", **options)
    assert_same_tables(old, tmp_path / "new", but=["author_length"])
    assert json.loads((old / "store.json").read_text())["format_version"] == FORMAT_VERSION


def test_a_format_2_store_keeps_its_numbers_its_ledger_and_its_purges(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = shutil.copytree(STORE.with_name("store-2"), tmp_path / "old")
    options = {"model": str(BUNDLE), "recogniser": ruler(), "keep_columns": ["author"]}
    options["targets"] = str(old / "watchlist.yaml")
    summary = score([SAMPLE / "posts.jsonl"], old, **options)
    assert summary.tally.skipped == {"duplicate": 11, "purged": 2}
    assert "/inbox/a.jsonl" in json.loads((old / "ledger.json").read_text())
    score([SAMPLE / "posts.jsonl"], tmp_path / "new", **options)
    purge_posts(place_at(tmp_path / "new"), [ROWS[2]["id"], ROWS[20]["id"]])
    assert_same_tables(old, tmp_path / "new")


def test_a_format_3_store_takes_more_posts_and_keeps_its_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = shutil.copytree(STORE.with_name("store-3"), tmp_path / "old")
    options = {"model": str(old / "models" / "bundle"), "recogniser": ruler()}
    assert score([SAMPLE / "posts.jsonl"], old, **options).tally.skipped == {"duplicate": 24}
    score([SAMPLE / "posts.jsonl"], tmp_path / "new", **options)
    assert_same_tables(old, tmp_path / "new")
    assert len(read_runs(place_at(old))) == 2


def test_a_store_whose_default_recogniser_is_a_spacy_pipeline_goes_on_with_it(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    options = {"model": str(BUNDLE)}
    score([SAMPLE / "posts.jsonl"], tmp_path / "whole", recogniser=ruler(), **options)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("tdsc.scoring.recipe.DEFAULT_RECOGNISER", tmp_path / "ruler")
        score([write_jsonl(tmp_path / "first.jsonl", ROWS[:12])], tmp_path / "old", **options)
    score([SAMPLE / "posts.jsonl"], tmp_path / "old", **options)
    assert_same_tables(tmp_path / "old", tmp_path / "whole")
