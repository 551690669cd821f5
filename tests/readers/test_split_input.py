"""The same posts give the same results, however they are split into files and chunks."""

import gzip
import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsc.cli.running import run
from tdsc.readers import chunks
from tests.in_process import SAMPLE, assert_same_tables, read_posts, read_table

ROWS = [json.loads(line) for line in (SAMPLE / "posts.jsonl").read_text().splitlines()]
SUFFIXES = ["csv", "tsv", "jsonl", "json", "csv.gz", "jsonl.gz", "parquet"]


def write_files(folder, rows, sizes):
    """Write the rows in order, as many to a file as each pair of a size and a suffix says."""
    folder.mkdir(exist_ok=True)
    for number, (size, suffix) in enumerate([*sizes, (len(rows), "csv")]):
        in_file, rows = rows[:size], rows[size:]
        if not in_file:
            break
        frame = pd.DataFrame(in_file)
        content = {
            "csv": frame.to_csv(index=False).encode(),
            "tsv": frame.to_csv(index=False, sep="\t").encode(),
            "jsonl": "".join(f"{json.dumps(row)}\n" for row in in_file).encode(),
            "json": json.dumps(in_file).encode(),
            "parquet": frame.to_parquet(),
        }[suffix.removesuffix(".gz")]
        packed = gzip.compress(content) if suffix.endswith(".gz") else content
        (folder / f"{number:04}.{suffix}").write_bytes(packed)
    return folder


def assert_read_whole(folder, rows):
    """Check that reading the folder gives each of the rows once, and counts every byte."""
    posts, counts = read_posts(folder)
    expected = sorted((row["id"], row["text"]) for row in rows)
    assert sorted((post.post_id, post.text) for post in posts) == expected
    assert (counts.posts_read, counts.set_aside) == (len(rows), {})
    assert counts.bytes_read == sum(file.stat().st_size for file in folder.iterdir())


@given(
    sizes=st.lists(st.tuples(st.integers(1, 25), st.sampled_from(SUFFIXES)), max_size=6),
    records=st.integers(1, 50),
    characters=st.integers(1, 3_000),
)
def test_every_post_is_read_once(sizes, records, characters):
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "CHUNK_RECORDS", records)
        patch.setattr(chunks, "CHUNK_CHARACTERS", characters)
        assert_read_whole(write_files(Path(folder), ROWS, sizes), ROWS)


def test_a_chunk_of_the_real_size_may_fill_in_a_short_file(tmp_path):
    rows = [ROWS[0] | {"id": f"post-{n}"} for n in range(chunks.CHUNK_RECORDS + 1)]
    assert_read_whole(write_files(tmp_path / "two", rows, [(len(rows) - 2, "csv")]), rows)
    long = [ROWS[0] | {"text": "so " * (chunks.CHUNK_CHARACTERS // 3) + "long"}]
    assert_read_whole(write_files(tmp_path / "long", long, [(1, "jsonl")]), long)


def run_every_reader(work, sizes):
    """Run each command that reads posts, with its output in `work`."""
    inbox = write_files(work / "inbox", ROWS, sizes)
    for command in [
        ["watchlist", inbox, "--output", work / "list.yaml"],
        ["sample", inbox, "--output", work / "sample.csv"],
        ["score", inbox, "--output", work / "store", "--model", "fast"],
        ["rescore", work / "store", "--output", work / "new", "--targets", work / "list.yaml"],
        ["audit", work / "new", "--draw", 5, "--output", work / "audit.csv"],
    ]:
        status, cause = run(list(map(str, command)))
        assert status == 0, cause
    return work


@pytest.fixture(scope="module")
def unsplit(tmp_path_factory):
    return run_every_reader(tmp_path_factory.mktemp("unsplit"), [])


@pytest.mark.parametrize("seed", range(3))
def test_every_command_gives_what_it_gives_for_one_file(unsplit, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(chunks, "CHUNK_RECORDS", rng.randint(1, 12))
    run_every_reader(tmp_path, [(rng.randint(1, 15), rng.choice(SUFFIXES)) for _ in range(8)])
    for name in "list.yaml", "sample.csv", "audit.csv":
        assert (tmp_path / name).read_text() == (unsplit / name).read_text()
    for name in "store", "new":
        assert len(read_table(tmp_path / name, "posts")) == len(ROWS)
        assert_same_tables(tmp_path / name, unsplit / name)
