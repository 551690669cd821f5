"""Time and memory on ten times the Congress tweets, and the cost of adding a day to that store.

    python -m benchmarks.scale CONGRESS WORK

WORK is a new folder. It scores with `fast` and the nightly config.
"""

import sys
from pathlib import Path

import pandas as pd

from benchmarks.invariance import read_congress
from benchmarks.measuring import measure_score
from benchmarks.nights import NIGHTLY

COPIES = 10


def write_copies(posts: pd.DataFrame, work: Path) -> None:
    """Each copy has its own ids and links. The late day is 3 November of all copies, a year on."""
    late = []
    for copy in range(COPIES):
        fresh = posts.assign(
            id=posts["id"] + str(copy), text=posts["text"].str.replace("t.co/", f"t.co/{copy}")
        )
        (folder := work / "inbox" / str(copy)).mkdir(parents=True)
        for month, rows in fresh.groupby(fresh["created_at"].str[4:7]):
            rows.to_csv(
                folder / f"{month}.csv.gz",
                index=False,
                compression={"method": "gzip", "compresslevel": 1},
            )
        late.append(fresh[fresh["created_at"].str[4:10] == "Nov 03"])
    day = pd.concat(late)
    times = "Wed" + day["created_at"].str[3:-4] + "2021"
    day.assign(id=day["id"] + "0", created_at=times).to_csv(work / "day.csv", index=False)


def main(congress: Path, work: Path) -> None:
    write_copies(read_congress(congress), work)
    inbox, day = work / "inbox", work / "day.csv"
    for name, inputs, store in [
        ("One copy", [inbox / "0"], "small"),
        ("Ten copies", [inbox], "large"),
        ("One day, alone", [day], "day"),
        ("That day, added to the ten copies", [inbox, day], "large"),
    ]:
        measured = measure_score(*inputs, "--output", work / store, *NIGHTLY)
        print(f"{name}: {measured}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]).absolute())
