"""The small runs of ordinary nights: the demo, late posts, a file that grows, and a killed run.

    python -m benchmarks.nights CONGRESS WORK

WORK is a new folder. Each time is that of the whole command.
"""

import sys
from math import ceil
from pathlib import Path

from benchmarks.invariance import kill_after, read_congress
from benchmarks.measuring import measure_score
from tdsc.readers.chunks import CHUNK_RECORDS

ROOT = Path(__file__).parents[1]
NIGHTLY = "--model", "fast", "--config", ROOT / "configs" / "nightly.yaml"
POSTS_OF_THE_DAY, LATE_POSTS, KILLED_AT = 240_000, 1_000, 0.8


def show(name, run):
    counts = (run.summary[key] for key in ("posts_read", "posts_given_to_model", "posts_reused"))
    print(f"| {name} | {' | '.join(f'{x:,}' for x in counts)} | {run.seconds:.1f} |", flush=True)


def main(congress, work):
    (inbox := work / "inbox").mkdir(parents=True)
    print("| Run | Posts read | Given to the model | Reused | Seconds |")
    print("| --- | --- | --- | --- | --- |")
    demo = "--output", work / "demo", "--keep-text", "--report", work / "demo.html"
    show("the demo", measure_score(ROOT / "tdsc" / "sample" / "posts.jsonl", *demo))

    year = read_congress(congress)
    posts = year.assign(created_at="2020-11-03T" + year["created_at"].str[11:19] + "-05:00")
    night = inbox, "--output", work / "store", *NIGHTLY
    posts[:POSTS_OF_THE_DAY].to_csv(inbox / "day.csv", index=False)
    show("one day", measure_score(*night))
    posts[POSTS_OF_THE_DAY:][:LATE_POSTS].to_csv(inbox / "late.csv", index=False)
    show("late posts into that day", measure_score(*night))
    posts[-1:].to_csv(inbox / "day.csv", index=False, header=False, mode="a")
    show("one line added to the day's file", measure_score(*night))

    whole_year = congress, "--output", work / "killed", *NIGHTLY
    kill_after(ceil(KILLED_AT * len(year) / CHUNK_RECORDS), work / "killed", *whole_year)
    show(f"the year again, after a kill at {KILLED_AT:.0%}", measure_score(*whole_year))


if __name__ == "__main__":
    main(*(Path(name).absolute() for name in sys.argv[1:]))
