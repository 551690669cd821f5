"""No record is given to the model twice, and what stands in for it has the same scores."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdsc.maintenance.purge import purge_posts
from tdsc.readers import chunks
from tdsc.scoring.mention_scorer import Scorer
from tdsc.storage import storage_path
from tests.in_process import (
    LOCAL,
    all_content,
    assert_same_tables,
    copies_of_the_sample,
    score,
    staged_chunks,
    write_jsonl,
)

ROWS = copies_of_the_sample(1)


class CutOff:
    """The local engine, until it has finished some chunks."""

    map = staticmethod(map)

    def __init__(self, chunks):
        self.chunks = chunks

    def score(self, *arguments):
        for _, chunk in zip(range(self.chunks), LOCAL.score(*arguments), strict=False):
            yield chunk
        raise KeyboardInterrupt


def cut_off(inputs, store, chunks, **settings):
    """Start a run, and interrupt it once it has finished so many chunks."""
    with pytest.raises(KeyboardInterrupt):
        score(inputs, store, using=CutOff(chunks), **settings)


@pytest.fixture(scope="module", autouse=True)
def small_chunks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "CHUNK_RECORDS", 10)
        yield


@pytest.fixture
def read_by_model(monkeypatch):
    """Return a list that collects every text that is given to the model."""
    texts = []
    real_score = Scorer.score

    def recording_score(scorer, given, found):
        texts.extend(given)
        return real_score(scorer, given, found)

    monkeypatch.setattr(Scorer, "score", recording_score)
    return texts


@pytest.fixture
def posts(tmp_path):
    return write_jsonl(tmp_path / "posts.jsonl", ROWS)


@pytest.fixture(scope="module")
def in_one_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one")
    score([write_jsonl(folder / "a.jsonl", ROWS)], folder / "store")
    return folder / "store"


def test_a_line_added_to_a_file_is_all_that_the_model_reads(
    tmp_path, store, in_one_run, read_by_model
):
    posts = write_jsonl(tmp_path / "a.jsonl", ROWS[:-1])
    score([posts], store)
    read_by_model.clear()
    with posts.open("a") as file:
        print(json.dumps(ROWS[-1]), file=file)
    summary = score([posts], store)
    assert read_by_model == [ROWS[-1]["text"]]
    assert (summary.posts_given_to_model, summary.counts.skipped) == (1, {"duplicate": 47})
    assert_same_tables(store, in_one_run)


def test_a_changed_mode_or_a_copy_needs_no_model(tmp_path, posts, store, read_by_model):
    score([posts], store)
    read_by_model.clear()
    posts.chmod(0o400)
    summary = score([posts, shutil.copy(posts, tmp_path / "copy.jsonl")], store)
    assert (summary.posts_given_to_model, read_by_model) == (0, [])


def test_a_repeat_has_the_scores_of_a_copy_whose_file_is_set_aside(
    tmp_path, posts, store, in_one_run
):
    (tmp_path / "a.jsonl").write_text(posts.read_text() + "{broken\n" * 200)
    summary = score([tmp_path / "a.jsonl", posts], store)
    assert list(summary.counts.set_aside) == [str(tmp_path / "a.jsonl")]
    assert summary.posts_given_to_model == summary.posts_scored == 48
    assert_same_tables(store, in_one_run)


@settings(max_examples=6)
@given(
    st.lists(st.tuples(st.permutations(ROWS), st.integers(1, 4)), min_size=1, max_size=2),
    st.permutations(ROWS),
)
def test_runs_that_are_cut_off_leave_only_the_rest_to_score(
    tmp_path_factory, in_one_run, runs, last
):
    folder, done = tmp_path_factory.mktemp("cut"), set()
    for rows, finished in runs:
        cut_off([write_jsonl(folder / "a.jsonl", rows)], folder / "store", finished)
        done |= {row["id"] for row in rows[: 10 * finished]}
    summary = score([write_jsonl(folder / "a.jsonl", last)], folder / "store")
    assert (summary.posts_reused, summary.posts_given_to_model) == (len(done), 48 - len(done))
    assert_same_tables(folder / "store", in_one_run)


def test_a_chunk_stores_no_post_that_the_next_run_is_not_given(tmp_path, posts, store):
    cut_off([posts], store, 3)
    rest = write_jsonl(tmp_path / "rest.jsonl", ROWS[25:])
    score([rest], store)
    score([rest], tmp_path / "alone")
    assert_same_tables(store, tmp_path / "alone")


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:99] + b"\xff" * 9 + data[108:]]
)
def test_a_damaged_chunk_is_scored_again(posts, store, in_one_run, damage):
    cut_off([posts], store, 3)
    chunk = staged_chunks(store)[0]
    chunk.write_bytes(damage(chunk.read_bytes()))
    summary = score([posts], store)
    assert (summary.chunks_reused, summary.posts_given_to_model) == (2, 28)
    assert_same_tables(store, in_one_run)


def test_a_purge_clears_the_chunks_of_a_run_that_was_cut_off(posts, store):
    cut_off([posts], store, 2, keep_text=True)
    words = ROWS[0]["text"][:20]
    assert words in all_content(store)
    purge_posts(storage_path(store), [ROWS[0]["id"]])
    assert words not in all_content(store)
    summary = score([posts], store, keep_text=True)
    assert (summary.posts_reused, summary.posts_scored) == (0, 47)
    assert words not in all_content(store)
