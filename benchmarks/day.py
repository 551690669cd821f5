"""Time and memory of merging one very large day, with its tasks one after another. Linux only.

    python -m benchmarks.day POSTS WORK [POSTS_IN_A_PART]

The posts are invented, with two mentions each among 50,000 targets. WORK is a new folder. After the
day, one late post is added to it. For each step this prints the number of tasks and the longest,
whose sum is about how long the merge takes on a cluster that has a CPU for every task.
"""

import resource
import sys
import time
from collections import defaultdict
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.config import ScoreConfig
from tdsc.identity.verdicts import with_columns
from tdsc.readers.chunks import CHUNK_RECORDS
from tdsc.records import Post
from tdsc.scoring.run_settings import resolve_setup
from tdsc.storage import storage_path
from tdsc.store.merging import update
from tdsc.store.merging.hashed_records import posts_table, records_of
from tdsc.store.merging.id_index import id_hashes
from tdsc.store.merging.staging import MENTION_FIELDS, STAGED, StagedChunk, _write_chunk
from tdsc.store.writer import open_or_create_store

MIDNIGHT = datetime(2026, 5, 4, tzinfo=UTC)
DAY = f"{MIDNIGHT:%F}"
TARGETS = pa.array([f"target {number}" for number in range(50_000)])


def invented_hashes(count, rng):
    """Return random texts of 24 hexadecimal digits, like a store's hashes."""
    return pa.array(np.frombuffer(rng.bytes(12 * count).hex().encode(), "S24"), pa.string())


def invented_mentions(posts, rng):
    names = TARGETS.take(rng.integers(len(TARGETS), size=2 * posts))
    starts = np.tile(np.int32([0, 20]), posts)
    person, neutral = (pa.repeat(word, 2 * posts) for word in ("person", "neutral"))
    shares = rng.random((3, 2 * posts), np.float32)
    columns = [names, person, names, starts, starts + 9, neutral, *shares]
    mentions = pa.StructArray.from_arrays(columns, fields=MENTION_FIELDS)
    return pa.ListArray.from_arrays(np.arange(0, 2 * posts + 1, 2, np.int32), mentions)


def staged_chunks(store, first, last):
    """Stage posts as workers would, but a column at a time. Each author has three."""
    rng = np.random.default_rng(first)
    post = Post(str(10**18), MIDNIGHT, DAY, "author", "text", False, [], [])
    alike = records_of(store, posts_table([post] * CHUNK_RECORDS, ["posts.jsonl"] * CHUNK_RECORDS))
    for start in range(first, last, CHUNK_RECORDS):
        count = min(CHUNK_RECORDS, last - start)
        ids = pa.arange(10**18 + start, 10**18 + start + count).cast(pa.string())
        seconds = pa.array(rng.integers(86_400, size=count), pa.duration("s"))
        records = with_columns(
            alike[:count],
            post_id=ids,
            version_id=ids,
            created_at=pc.add(alike["created_at"][:count], seconds),
            author_key=invented_hashes(count, rng).take(np.arange(count) // 3),
            **{f"{name}_hash": invented_hashes(count, rng) for name in ("text", "record", "copy")},
        )
        scores = [pa.repeat(True, count), invented_mentions(count, rng)]
        name = _write_chunk(store, pa.table([*records.columns, *scores], schema=STAGED))
        hashes = id_hashes(ids.to_pylist()).tolist()
        yield StagedChunk(name, {DAY: count}, {DAY: hashes}, count, 0, [])


def merge_posts(folder, first, last):
    """Merge the posts with these numbers into a store, and print what each step takes."""
    seconds_by_step = defaultdict(list)

    def timed_map(function, items):
        for item in items:
            started = time.monotonic()
            result = function(item)
            seconds_by_step[function.func.__name__].append(time.monotonic() - started)
            yield result

    with open_or_create_store(folder, *resolve_setup(ScoreConfig(), folder)[:3]) as writer:
        merge = update.Update(writer, timed_map)
        for chunk in staged_chunks(writer.store, first, last):
            merge.add(chunk)
        started, cpu_before = time.monotonic(), time.process_time()
        merge.merge()
        writer.commit.finish()
        total, cpu = time.monotonic() - started, time.process_time() - cpu_before
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{last - first:,} posts added to {first:,}: {total:.1f} s, {cpu:.1f} s of CPU", end="")
    print(f", {peak:.2f} GiB\n  {'step':20}{'tasks':>6}{'seconds':>9}{'longest':>9}")
    on_the_head = total - sum(map(sum, seconds_by_step.values()))
    for step, seconds in (seconds_by_step | {"on the head": [on_the_head]}).items():
        name = step.replace("_", " ").strip()
        print(f"  {name:20}{len(seconds):6}{sum(seconds):9.1f}{max(seconds):9.1f}", flush=True)


def main(posts: int, work: str, posts_in_a_part: int = update.POSTS_OF_A_LARGE_DAY) -> None:
    update.POSTS_OF_A_LARGE_DAY = posts_in_a_part
    merge_posts(storage_path(work), 0, posts)
    merge_posts(storage_path(work), posts, posts + 1)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:]))
