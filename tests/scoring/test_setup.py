"""What a store fixes about its models: their languages, versions and names."""

import json
import shutil

import pytest
import spacy

from tdsc.bundle.save_and_load import load_bundle
from tdsc.config import watchlist
from tdsc.errors import InputError
from tdsc.records import RULES_VERSION
from tdsc.scoring.mention_finder import Finder
from tdsc.storage import storage_path
from tdsc.store.history.run_log import read_runs
from tdsc.store.reader import Store
from tests.in_process import SAMPLE, read_table, score, train, write_jsonl

POSTS = SAMPLE / "posts.jsonl"
FRENCH = "Marcus Bell nous a encore menti hier soir, et tout le monde le sait très bien"
TEXTS = [FRENCH, "Marcus Bell lied to us again last night, and everybody knows it"]


@pytest.fixture
def bilingual(tmp_path):
    rows = [{"date": "2026-05-04", "text": text} for text in TEXTS]
    return write_jsonl(tmp_path / "a.jsonl", rows)


@pytest.mark.parametrize("languages", [["en", "fr"], []])
def test_a_language_that_the_model_does_not_read_is_dropped(bilingual, store, languages):
    summary = score([bilingual], store, languages=languages)
    assert summary.counts.skipped == {"other_language": 1}
    assert summary.languages_not_read == languages[1:]
    assert [row["language"] for row in read_table(store, "posts")] == ["en"]


def test_a_model_that_reads_none_of_the_languages_is_refused(bilingual, store):
    with pytest.raises(InputError, match=r"reads only English\. Use --model multilingual"):
        score([bilingual], store, languages=["fr"])


def test_a_bundle_reads_the_languages_that_it_learned(bilingual, config_for, tmp_path, tiny_bundle):
    labels = ["negative", "neutral", "positive"]
    rows = [
        {"text": f"{FRENCH} {label}", "target": "Marcus Bell", "label": label} for label in labels
    ]
    data = [f"data.train={write_jsonl(tmp_path / 'fr.jsonl', rows)}", "data.dev_share=0"]
    data.append("data.recogniser=default")  # as the other needs a download
    train(config_for("tdgru", *data), tmp_path / "french")
    train(config_for("tdgru", *data, "data.languages=[fr, en]"), tmp_path / "both")
    assert load_bundle(tiny_bundle).languages == ["en"]
    for name, expected in {"french": ["fr"], "both": ["en", "fr"]}.items():
        store = tmp_path / f"{name}-store"
        score([bilingual], store, model=str(tmp_path / name))
        assert sorted(row["language"] for row in read_table(store, "posts")) == expected


def test_a_store_refuses_another_version_of_its_recogniser(tmp_path, store):
    def install(name):
        nlp = spacy.blank("en")
        nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": name}])
        nlp.to_disk(tmp_path / "ruler")
        return f"spacy:{tmp_path / 'ruler'}"

    score([POSTS], store, recogniser=install("Marcus Bell"))
    with pytest.raises(InputError, match=r"the version of spacy:.* that first filled it"):
        score([POSTS], store, recogniser=install("Dana Whitfield"))
    with pytest.raises(InputError, match="a worker has another version"):
        Finder(Store.open(storage_path(store)))
    assert score([POSTS], store, recogniser=install("Marcus Bell")).files_seen == 1


def test_a_damaged_copy_of_a_model_is_named_and_one_that_is_removed_is_copied_again(store):
    score([POSTS], store)
    (store / "models" / "recogniser" / "words.json").write_text("[]")
    with pytest.raises(InputError, match=r"words\.json: missing or damaged"):
        score([POSTS], store)
    shutil.rmtree(store / "models" / "recogniser")
    assert score([POSTS], store).files_seen == 1


def test_a_store_and_its_runs_name_the_model_and_the_rules(tmp_path, store, tiny_bundle):
    """A bundle of an older format records no name, and goes by its folder's."""
    older = shutil.copytree(tiny_bundle, tmp_path / "harbor-2026")
    manifest = json.loads((older / "bundle.json").read_text())
    (older / "bundle.json").write_text(json.dumps(manifest | {"name": None}))
    score([POSTS], store, model=str(older))
    score([shutil.copy(POSTS, tmp_path)], store, model=str(store / "models" / "bundle"))
    assert json.loads((store / "store.json").read_text())["model_name"] == "harbor-2026"
    runs = read_runs(Store.open(storage_path(store)))
    assert [(run.model_name, run.rules) for run in runs] == [("harbor-2026", RULES_VERSION)]


def test_a_new_field_in_watchlists_locks_no_store_out(tmp_path, store, monkeypatch):
    class Target(watchlist.Target):
        colour: str = "grey"

    class Watchlist(watchlist.Watchlist):
        targets: list[Target]

    (tmp_path / "list.yaml").write_text("targets: [{name: Marcus Bell, aliases: [Bell]}]")
    score([POSTS], store, targets=str(tmp_path / "list.yaml"))
    for module in ("tdsc.scoring.run_settings", "tdsc.store.reader"):
        monkeypatch.setattr(f"{module}.Watchlist", Watchlist)
    summary = score([shutil.copy(POSTS, tmp_path)], store, targets=str(tmp_path / "list.yaml"))
    assert summary.counts.skipped == {"duplicate": 48}
