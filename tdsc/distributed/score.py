"""Scores posts as a streaming Ray Data pipeline.

    files ─ read (tasks) ─▶ chunks ─ score, stage (actors) ─▶ tallies ─▶ driver
    staged days ─ merge, aggregate (tasks) ─▶ counts ─▶ driver

Finding and scoring mentions share one pool, and each process asks for half a CPU: two pools, or
whole CPUs, leave no room for the reader on a small machine and stall for ever.
"""

import logging
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import ray
import ray.data

from tdsc.distributed.cluster import ray_cluster
from tdsc.posts.chunks import read_chunks
from tdsc.posts.sources import Source
from tdsc.posts.tally import Tally
from tdsc.records import Post
from tdsc.scoring.plan import Plan
from tdsc.store.layout import Store
from tdsc.store.merge import Added, merge_day
from tdsc.store.staging import staged_days

BYTES_WORTH_A_WORKER = 500_000
SCORERS_FED_BY_A_READER = 8
RESTARTS = 3

_POST = pa.struct(
    {
        "post_id": pa.string(),
        "created_at": pa.timestamp("us", tz="UTC"),
        "day": pa.string(),
        "author": pa.string(),
        "text": pa.string(),
        "is_retweet": pa.bool_(),
        "kept": pa.list_(pa.string()),
    }
)
_CHUNK = pa.schema({"posts": pa.list_(_POST), "tally": pa.string()})


def fill_days_on_ray(
    plan: Plan, store: Store, on_progress: Callable[[Tally], None]
) -> tuple[Tally, dict[str, Added]]:
    with ray_cluster():
        tally = Tally()
        for batch in _pipeline(plan, store).iter_batches(batch_size=None, batch_format="pyarrow"):
            for part in batch["tally"].to_pylist():
                tally.add(Tally.model_validate_json(part))
            on_progress(tally)
        days = staged_days(store)
        merge = ray.remote(merge_day)
        try:
            added = ray.get([merge.remote(store, day) for day in days])
        except ray.exceptions.RayTaskError as error:
            raise error.cause from error
        return tally, dict(zip(days, added, strict=True))


def _pipeline(plan: Plan, store: Store) -> ray.data.Dataset:
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    # These arguments are the only bound on retries: without them a crashing worker loops for ever.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.target_max_block_size = 64 * 2**10  # below a chunk's size, so each goes out at once
    cpus = max(int(ray.cluster_resources().get("CPU", 0)), 1)
    scorers = min(cpus, plan.workers or 1 + plan.size // BYTES_WORTH_A_WORKER)
    return (
        ray.data.from_items([{"id": index} for index in range(len(plan.sources))])
        .map_batches(
            _read,
            fn_args=[plan.sources],
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.TaskPoolStrategy(size=1 + scorers // SCORERS_FED_BY_A_READER),
            num_cpus=0.5,
            max_retries=RESTARTS,
        )
        .map_batches(
            _Score,
            fn_constructor_args=[store, plan.models["bundle"], plan.recogniser],
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(size=scorers),
            num_cpus=0.5,
            max_restarts=RESTARTS,
            max_task_retries=RESTARTS,
        )
    )


def _read(batch: pa.Table, sources: list[Source]) -> Iterator[pa.Table]:
    for index in batch["id"].to_pylist():
        for posts, tally in read_chunks(sources[index]):
            yield pa.table({"posts": [posts], "tally": [tally.model_dump_json()]}, _CHUNK)


class _Score:
    def __init__(self, store: Store, bundle: Path, recogniser: str) -> None:
        # Imported here so that the driver and the readers do without torch.
        import torch

        from tdsc.scoring.scorer import Scorer

        torch.set_num_threads(1)
        self.scorer = Scorer(store, bundle, recogniser)

    def __call__(self, chunks: pa.Table) -> pa.Table:
        self.scorer.score([Post(**post) for chunk in chunks["posts"].to_pylist() for post in chunk])
        return chunks.select(["tally"])
