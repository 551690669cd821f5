import json

import pandas as pd
import pytest

from tdsc.errors import InputError
from tests.cluster.asking import wait_for
from tests.in_process import (
    SAMPLE,
    assert_same_tables,
    copies_of_the_sample,
    score,
    staged_chunks,
    write_jsonl,
)

POSTS = SAMPLE / "posts.jsonl"


@pytest.mark.slow
def test_a_private_ray_finishes_a_run_that_was_killed_and_reuses_its_chunks(start_tdsc, tmp_path):
    posts = write_jsonl(tmp_path / "posts.jsonl", copies_of_the_sample(400))
    (tmp_path / "broken.parquet").write_text("not Parquet")
    store = tmp_path / "store"
    score([POSTS], store)
    command = "score", posts, "broken.parquet", "--output", store, "--model", "fast", "--json"

    first = start_tdsc(*command, "--engine", "local")
    wait_for(lambda: staged_chunks(store), 0.02)
    first.suspend()
    with pytest.raises(InputError, match="another run is writing"):
        score([posts], store)
    first.kill()
    first.wait()
    finished = len(staged_chunks(store))
    assert len(pd.read_parquet(store / "posts")) == 48

    second = start_tdsc(*command, "--engine", "ray")
    out, err = second.communicate(timeout=300)

    assert second.returncode == 2, err
    summary = json.loads(out)
    assert (summary["chunks_reused"], summary["posts_reused"]) == (finished, 1_000 * finished)
    assert summary["posts_given_to_model"] == 19_200 - 1_000 * finished
    problems, _, later = err.partition("Starting to score\n")
    assert "the file is damaged" in problems
    progress = [line for line in later.splitlines() if "broken.parquet" not in line]
    assert {line.split()[-1] for line in progress} == {"posts", "CPU"}, err
    assert "broken.parquet: set aside whole" in err.splitlines()[-1]
    score([POSTS, posts], tmp_path / "alone")
    assert_same_tables(store, tmp_path / "alone")
    assert not (store / "_work").exists()
