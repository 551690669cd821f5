"""The time that each stage of scoring takes on one core, without Ray.

python -m benchmarks.speed.stages FILE [MODEL [CONFIG]]
"""

import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tdsc.config import ScoreConfig
from tdsc.config.loading import load_score_settings
from tdsc.readers.chunks import read_chunks
from tdsc.scoring.chunk_worker import Worker
from tdsc.scoring.preflight import plan_scoring
from tdsc.store.merging.already_scored import ScoredRecords
from tdsc.store.merging.hashed_records import posts_table
from tdsc.store.merging.update import Update
from tdsc.store.writer import open_or_create_store


class Clock:
    """Counts CPU seconds for each stage, less those of the stages inside it."""

    def __init__(self):
        self.seconds = Counter()

    @contextmanager
    def stage(self, name):
        started = time.process_time() - self.seconds.total()
        yield
        elapsed = time.process_time() - self.seconds.total() - started
        self.seconds[name] += elapsed

    def watch(self, owner, method, name):
        setattr(owner, method, self.stage(name)(getattr(owner, method)))


def microseconds_a_post(file, config):
    clock = Clock()
    with TemporaryDirectory() as folder:
        plan = plan_scoring([str(file)], f"{folder}/store", config)
        with open_or_create_store(plan.output, *plan.setup[:3]) as writer:
            worker = Worker(writer.store, ScoredRecords(writer.store, []).claim)
            update, (finder, scorer) = Update(writer, map), worker.texts.models
            clock.watch(finder, "recogniser", "recognise entities")
            clock.watch(finder, "find", "tidy and link mentions")
            clock.watch(scorer.ensemble.featuriser, "windows", "hide names, make windows")
            clock.watch(scorer, "score", "score mentions")
            with clock.stage("read and check posts"):
                tables = [posts_table(x.posts, x.files) for x in read_chunks(plan.sources)]
            with clock.stage("hash, filter and stage"):
                for number, posts in enumerate(tables):
                    update.add(worker(str(number), posts))
            with clock.stage("merge and aggregate"):
                update.merge()
    return {name: 1e6 * spent / sum(map(len, tables)) for name, spent in clock.seconds.items()}


def main(file, model="default", config=None):
    settings = load_score_settings(config and Path(config), {"model": model})
    times = microseconds_a_post(file, ScoreConfig(**settings))
    print("| Stage | µs a post, on one core |\n| --- | --- |")
    for name, microseconds in {**times, "all": sum(times.values())}.items():
        print(f"| {name} | {microseconds:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
