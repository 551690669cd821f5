"""Time and memory of merging one very large day, with its tasks one after another. Linux only.

python -m benchmarks.day POSTS WORK

The posts are invented, with two mentions each among 50,000 targets. WORK is a new folder.
"""

import random
import resource
import sys
import time
from datetime import UTC, datetime, timedelta

from tdsc.config import ScoreConfig
from tdsc.readers.chunks import CHUNK_RECORDS
from tdsc.records import MentionRow, Post
from tdsc.scoring.run_settings import resolve_setup
from tdsc.storage import storage_path
from tdsc.store.merging.already_scored import Claim
from tdsc.store.merging.hashed_records import posts_table, records_of
from tdsc.store.merging.staging import stage
from tdsc.store.merging.update import Update
from tdsc.store.writer import open_or_create_store

MIDNIGHT = datetime(2026, 5, 4, tzinfo=UTC)


def invented(number: int, rng: random.Random) -> tuple[Post, list[MentionRow]]:
    def mention(start: int) -> MentionRow:
        name, shares = f"target {rng.randrange(50_000)}", [rng.random() for _ in range(3)]
        return name, "person", name, start, start + 9, "neutral", *shares

    moment = MIDNIGHT + timedelta(seconds=rng.randrange(86_400))
    post = Post(
        str(10**18 + number), moment, f"{moment:%F}", str(number // 3), str(number), False, [], []
    )
    return post, [mention(0), mention(20)]


def main(posts: int, work: str) -> None:
    folder, rng = storage_path(work), random.Random(0)
    with open_or_create_store(folder, *resolve_setup(ScoreConfig(), folder)[:3]) as writer:
        update = Update(writer, map)
        for first in range(0, posts, CHUNK_RECORDS):
            numbers = range(first, min(first + CHUNK_RECORDS, posts))
            chunk, mentions = zip(*(invented(number, rng) for number in numbers), strict=True)
            table = posts_table(chunk, ["posts.jsonl"] * len(chunk))
            every_one = Claim([True] * len(chunk), 0, [])
            update.add(stage(writer.store, records_of(writer.store, table), every_one, mentions))
        started = time.monotonic()
        update.merge()
        writer.commit.finish()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{posts:,} posts merged in {time.monotonic() - started:.0f} s and {peak:.2f} GiB")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
