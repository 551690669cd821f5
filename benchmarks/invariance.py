"""Scores the Congress tweets in shuffled, overlapping batches, with a kill, and compares tables.

    python -m benchmarks.invariance CONGRESS STORE WORK [FLAG...]

STORE is the result of one run over CONGRESS with the same flags. WORK is a new folder.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import measure_score, start
from tdsc.store.tables import TABLES

SEED = 0
OVERLAP = 0.05
CHUNKS_BEFORE_THE_KILL = 8
WRITERS = {
    "a.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "b.parquet": lambda frame, path: frame.to_parquet(path),
    "c.csv.bz2": lambda frame, path: frame.to_csv(path, sep=";", index=False),
}


def read_congress(folder: Path) -> pd.DataFrame:
    files = sorted(folder.glob("*.gz"))
    return pd.concat(pd.read_csv(file, sep="|", dtype=str, keep_default_na=False) for file in files)


def kill_after(chunks: int, store: Path, *arguments: object) -> None:
    run = start("tdsc", "score", *arguments)
    while len(list(store.glob("_work/*/staged/*.parquet"))) < chunks:
        if run.poll() is not None:
            sys.exit("The run ended before it could be killed.")
        time.sleep(0.2)
    run.kill()
    run.wait()


def largest_difference(store: Path, other: Path, table: str) -> float:
    """Raises unless all but the floats are equal. Author keys are each store's own."""
    one, two = (
        pd.read_parquet(folder / table).drop(columns="author_key", errors="ignore")
        for folder in (store, other)
    )
    pd.testing.assert_frame_equal(one, two, atol=1e-4, rtol=0)
    floats = one.select_dtypes("floating").columns
    return np.nanmax(np.abs((one[floats] - two[floats]).to_numpy()), initial=0)


def main(congress: Path, one_run: Path, work: Path, flags: list[str]) -> None:
    posts = read_congress(congress).sample(frac=1, random_state=SEED)
    inbox, store = work / "inbox", work / "store"
    inbox.mkdir(parents=True)
    for night, (name, write) in enumerate(WRITERS.items()):
        share = posts[night :: len(WRITERS)]
        repeats = posts.sample(int(OVERLAP * len(share)), random_state=SEED + 1 + night)
        write(pd.concat([share, repeats]).sample(frac=1, random_state=SEED), inbox / name)
        if night == 1:
            kill_after(CHUNKS_BEFORE_THE_KILL, store, inbox, "--output", store, *flags)
        print(name, measure_score(inbox, "--output", store, *flags).summary, flush=True)
    for table in TABLES:
        print(f"{table}: the same rows, within {largest_difference(store, one_run, table):.1g}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]), flags=sys.argv[4:])
