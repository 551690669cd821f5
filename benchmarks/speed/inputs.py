"""Makes the files that the rows of `make bench` read, in the current folder."""

import csv
import gzip
import json
import shutil
import sys
import time
from pathlib import Path

from benchmarks.invariance import read_congress

ROOT = Path(__file__).resolve().parents[2]
POSTS_IN_THE_SAMPLE, POSTS_OF_THE_DAY, SEED = 6_000, 240_000, 0
POSTS_IN_A_LONG_TEXT, POSTS_PURGED = 20, 100
LEAST_POSTS_OF_A_TRIAL = 300

POOLS = {"small": "posts/us2024_october.jsonl.gz", "large": "posts/brexit2016_2019.jsonl.gz"}
TARGETS = {"small": ("Trump", "Harris"), "large": ("Boris", "Corbyn")}
LABELLED = {
    "small": "stance/kemlm2020/test.jsonl.gz",
    "large": "stance/semeval2017_topic/test.jsonl.gz",
}
_MADE = Path("inputs.json")


def make_inputs(data: Path, share: float) -> dict[str, int]:
    """Make the inputs from this share of the corpora's posts, unless an earlier run has.

    Return the number of posts in each, by the name that a row gives it.
    """
    if not _MADE.exists():
        Path("configs").unlink(missing_ok=True)
        Path("configs").symlink_to(ROOT / "configs")
        posts = _make_congress(data / "posts" / "congress-2020", share)
        for size in POOLS:
            posts[size] = _make_pool(data, size, share)
            labelled = _copy_share(data / LABELLED[size], f"{size}-labelled.jsonl.gz", share)
            posts[f"{size}-labelled"] = len(labelled)
        _MADE.write_text(json.dumps({"share": share, "posts": posts}))
    made = json.loads(_MADE.read_text())
    if made["share"] != share:
        sys.exit(f"{Path.cwd()} has the inputs of --share {made['share']}. Give another folder.")
    return made["posts"]


def _make_congress(congress: Path, share: float) -> dict[str, int]:
    """Make `year/`, a sample of it, and `day/day.csv`, in which its tweets are dated one day."""
    year = read_congress(congress)
    if share == 1:
        shutil.copytree(congress, "year", dirs_exist_ok=True)
    else:
        year = year.sample(frac=share, random_state=SEED)
        Path("year").mkdir(exist_ok=True)
        year.to_csv("year/year.csv.gz", sep="|", index=False)
    sample = year.sample(round(POSTS_IN_THE_SAMPLE * share), random_state=SEED)
    sample.to_csv("sample.csv", index=False)
    Path("texts.json").write_text(json.dumps(list(sample["text"])))
    day = year[:POSTS_OF_THE_DAY]
    day = day.assign(created_at="2020-11-03T" + day["created_at"].str[11:19] + "-05:00")
    Path("day").mkdir(exist_ok=True)
    day.to_csv("day/day.csv", index=False)
    return {"year": len(year), "sample": len(sample), "day": len(day)}


def _make_pool(data: Path, size: str, share: float) -> int:
    """Make a pool's file of posts, its watchlist, a text to predict, and a list of ids to purge."""
    posts = list(map(json.loads, _copy_share(data / POOLS[size], f"{size}.jsonl.gz", share)))
    targets = [{"name": name, "type": "person"} for name in TARGETS[size]]
    Path(f"{size}.yaml").write_text(json.dumps({"targets": targets}))
    texts = [post["text"] for post in posts if f" {TARGETS[size][0]} " in post["text"]]
    count = POSTS_IN_A_LONG_TEXT if size == "large" else 1
    Path(f"{size}.txt").write_text(" ".join(texts[:count]))
    purged = posts[:: max(len(posts) // POSTS_PURGED, 10)]
    Path(f"{size}-ids.txt").write_text("".join(f"{post['id']}\n" for post in purged))
    return len(posts)


def _copy_share(source: Path, name: str, share: float) -> list[bytes]:
    """Copy this share of a gzipped file's lines, evenly spread, and return them."""
    lines = gzip.decompress(source.read_bytes()).splitlines(keepends=True)
    lines = lines[:: max(min(round(1 / share), len(lines) // LEAST_POSTS_OF_A_TRIAL), 1)]
    Path(name).write_bytes(gzip.compress(b"".join(lines), compresslevel=1))
    return lines


def add_a_line() -> None:
    """Append a new post to the day's file."""
    with Path("day/day.csv").open("r+", newline="") as file:
        rows = csv.DictReader(file)
        post = next(rows)
        now = time.time_ns()
        post |= {"id": now, "text": f"Thank you, Joe Biden, for the {now} things that you said"}
        file.seek(0, 2)
        csv.DictWriter(file, rows.fieldnames, lineterminator="\n").writerow(post)


def copy_store(size: str) -> None:
    """Copy a pool's store afresh, for the rows that change one."""
    shutil.rmtree(f"{size}-copy", ignore_errors=True)
    shutil.copytree(size, f"{size}-copy")


def label_sheet(size: str) -> None:
    """Give every row of an audit's sheet a label. What it is does not matter to the time."""
    with Path(f"{size}-sheet.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    with Path(f"{size}-labels.csv").open("w", newline="") as file:
        sheet = csv.DictWriter(file, rows[0])
        sheet.writeheader()
        sheet.writerows(row | {"label": "negative"} for row in rows)
