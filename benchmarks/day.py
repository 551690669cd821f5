"""Time and memory of merging one very large day, which is a single task. Linux only.

python -m benchmarks.day POSTS WORK

The posts are invented, with two mentions each among 50,000 targets. WORK is a new folder.
"""

import random
import resource
import sys
import time
from datetime import UTC, datetime, timedelta
from typing import Any

from tdsc.config import ScoreConfig
from tdsc.places import place_at
from tdsc.posts.chunks import CHUNK_RECORDS
from tdsc.records import Post
from tdsc.scoring.recipe import settle_recipe
from tdsc.store.staging import Scored, stage
from tdsc.store.tables import PROBABILITIES
from tdsc.store.update import Update
from tdsc.store.writer import open_or_create_store

MIDNIGHT = datetime(2026, 5, 4, tzinfo=UTC)


def invented(number: int, rng: random.Random) -> Scored:
    def mention(start: int) -> dict[str, Any]:
        name = f"target {rng.randrange(50_000)}"
        words = {"target": name, "mention": name, "target_type": "person", "label": "neutral"}
        return words | {"start": start, "end": start + 9} | {p: rng.random() for p in PROBABILITIES}

    moment = MIDNIGHT + timedelta(seconds=rng.randrange(86_400))
    post = Post(
        str(10**18 + number), moment, f"{moment:%F}", str(number // 3), str(number), False, [], []
    )
    return post, [mention(0), mention(20)], "posts.jsonl"


def main(posts: int, work: str) -> None:
    folder, rng = place_at(work), random.Random(0)
    with open_or_create_store(folder, *settle_recipe(ScoreConfig(), folder)) as writer:
        update = Update(writer)
        for first in range(0, posts, CHUNK_RECORDS):
            numbers = range(first, min(first + CHUNK_RECORDS, posts))
            update.add(stage(writer.store, (invented(number, rng) for number in numbers)))
        started = time.monotonic()
        update.merge()
        writer.commit.finish()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{posts:,} posts merged in {time.monotonic() - started:.0f} s and {peak:.2f} GiB")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
