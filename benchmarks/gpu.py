"""Checks training and scoring on this machine's first GPU, and measures how busy it is.

    python -m benchmarks.gpu WORK [--posts N] [--gpu-workers N ...]

It downloads nothing. Its posts are invented: each is three of the sample's, and a number.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import numpy as np
import pandas as pd
import torch

import tdsc
from tdsc.config import ScoreConfig
from tdsc.engines.on_ray.cluster import ray_cluster
from tdsc.engines.on_ray.score import RayEngine
from tdsc.scoring.preflight import plan_scoring
from tdsc.scoring.run import score_posts

SAMPLE = Path(tdsc.__file__).with_name("sample")
FILES, POSTS_COMPARED = 16, 2_000
PROBABILITIES = ["p_negative", "p_neutral", "p_positive"]
TRAINING = f"""
data: {{train: {SAMPLE / "targets.csv"}, dev_share: 0.3, invented_posts: 2000}}
training: {{start_from: default, members: 2, epochs: 2, batch_size: 32}}
resources: {{gpus_per_member: 0.5}}
"""


class Timed(RayEngine):
    """Notes when each chunk is done, and how many posts are by then."""

    def score(self, *arguments):
        self.chunks, posts = [], 0
        for counts, staged in super().score(*arguments):
            posts += staged.scored
            self.chunks.append((time.monotonic(), posts))
            yield counts, staged


def require(passed, finding):
    print(f"{'ok    ' if passed else 'FAILED'} {finding}", flush=True)
    return passed


def train(work):
    (work / "train.yaml").write_text(TRAINING)
    command = "-m", "tdsc", "train", work / "train.yaml", "--output", work / "bundle"
    started = time.monotonic()
    run = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    processes = set(re.findall(r"trains in process (\d+) .* on GPU", run.stderr))
    losses = np.array(re.findall(r"epoch 2/2  loss (\S+)", run.stderr), dtype=float)
    return require(
        len(processes) == len(losses) == 2 and (losses < 0.5).all(),
        f"{len(processes)} members trained side by side on the GPU in "
        f"{time.monotonic() - started:.0f} s, to losses of {losses.tolist()}",
    )


def write_posts(work, count):
    texts, rng = pd.read_json(SAMPLE / "posts.jsonl", lines=True)["text"].tolist(), random.Random(0)
    posts = pd.DataFrame(
        {"id": f"p{n}", "date": f"2026-05-{1 + n * FILES // count:02}", "author": f"a{n % 5000}"}
        | {"text": " ".join([*rng.sample(texts, 3), str(n)])}
        for n in range(count)
    )
    (work / "all").mkdir()
    for day, own in posts.groupby("date"):
        own.to_parquet(work / "all" / f"{day}.parquet")
    posts.sample(POSTS_COMPARED, random_state=0).to_parquet(work / "some.parquet")


def score(posts, store, gpu_workers):
    """Gives the engine's notes."""
    config = ScoreConfig(gpu_workers=gpu_workers, gpus_per_worker=1 / max(gpu_workers, 1))
    with ExitStack() as stack:
        score_posts(plan_scoring([str(posts)], str(store), config), engine := Timed(config, stack))
    return engine.chunks


def measure(work, gpu_workers):
    """Over the middle half of the posts, which leaves out the workers' start and end."""
    query = "--id=0", "--query-gpu=utilization.gpu", "--format=csv,noheader,nounits", "-lms", "100"
    samples, started = [], time.monotonic()
    with subprocess.Popen(["nvidia-smi", *query], stdout=subprocess.PIPE) as monitor:
        readings = ((time.monotonic(), int(line)) for line in monitor.stdout)
        (reader := Thread(target=lambda: samples.extend(readings))).start()
        try:
            chunks = score(work / "all", work / f"gpu-{gpu_workers}", gpu_workers)
        finally:
            monitor.terminate()
            reader.join()
    (start, before), (end, after) = chunks[len(chunks) // 4], chunks[3 * len(chunks) // 4]
    busy = np.mean([share for moment, share in samples if start <= moment <= end])
    rate, seconds = (after - before) / (end - start), time.monotonic() - started
    print(f"       GPU workers {gpu_workers}: {rate:,.0f} posts a second, card {busy:.0f}% busy")
    print(f"       the whole run: {chunks[-1][1]:,} posts in {seconds:.0f} s", flush=True)


def differences(store, larger_store):
    """In each probability of the store's mentions, which the larger one must have too."""
    own, other = (
        pd.read_parquet(folder / "mentions").set_index(["post_id", "start", "end"])[PROBABILITIES]
        for folder in (store, larger_store)
    )
    return (own - other.loc[own.index]).to_numpy()


def compare(work, everything):
    score(work / "some.parquet", work / "some-gpu", gpu_workers=1)
    score(work / "some.parquet", work / "some-cpu", gpu_workers=0)
    batched = abs(differences(work / "some-gpu", everything)).max()
    on_cpu = differences(work / "some-cpu", everything)
    lean = (on_cpu @ [-1, 0, 1]).mean()
    return [
        require(batched < 1e-4, f"in other batches, probabilities move by {batched:.1e} at most"),
        require(
            abs(on_cpu).mean() < 0.01 and abs(lean) < 0.002,
            f"on the CPU, those of {len(on_cpu):,} mentions move by {abs(on_cpu).mean():.4f} on "
            f"average and {abs(on_cpu).max():.3f} at most, and the mean of "
            f"p_positive - p_negative by {lean:+.4f}",
        ),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--posts", type=int, default=300_000)
    parser.add_argument("--gpu-workers", type=int, nargs="+", default=[3])
    given = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit(f"torch {torch.__version__} finds no GPU here. Install a build with CUDA.")
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}", flush=True)
    (work := given.work.absolute()).mkdir(parents=True)
    write_posts(work, given.posts)
    passed = [train(work)]
    with ray_cluster():
        for gpu_workers in given.gpu_workers:
            measure(work, gpu_workers)
        passed += compare(work, work / f"gpu-{gpu_workers}")
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
