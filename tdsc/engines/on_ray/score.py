"""Scores posts as a streaming Ray Data pipeline.

    files ─ read (tasks) ─▶ find mentions (CPU actors) ─▶ score, stage (CPU or GPU actors) ─▶ driver
    staged days ─ merge, aggregate (tasks) ─▶ driver

The driver gets only counts, hashes of ids and the names of staged files.
"""

import json
import logging
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import ray
import ray.data

from tdsc.config.sections import PoolConfig
from tdsc.engines.on_ray import stages
from tdsc.engines.on_ray.cluster import plain_errors, ray_cluster, unpack_on_every_node
from tdsc.engines.on_ray.pools import size_pools
from tdsc.posts.counts import ReadCounts
from tdsc.posts.sources import Source
from tdsc.scoring.ingestion import Ingestion
from tdsc.scoring.stored_posts import StoredPosts
from tdsc.store.layout import Store
from tdsc.store.staging import Staged

TASKS_OF_A_READER = 16
RESTARTS = 3

_AS_ARROW: dict[str, Any] = {"batch_size": None, "batch_format": "pyarrow"}


def fill_days_on_ray(
    sources: Sequence[Source | StoredPosts],
    ingestion: Ingestion,
    bounds: PoolConfig,
    on_progress: Callable[[ReadCounts], None],
) -> None:
    with ray_cluster(), plain_errors():
        for batch in _pipeline(sources, ingestion.store, bounds).iter_batches(**_AS_ARROW):
            for row in batch.to_pylist():
                ingestion.add(
                    ReadCounts.model_validate_json(row["counts"]),
                    Staged(*json.loads(row["staged"])),
                )
            on_progress(ingestion.counts)
        ingestion.merge(_map_on_ray)


def _map_on_ray(function: Callable[[Any], Any], items: list[Any]) -> list[Any]:
    call, shared = ray.remote(lambda function, item: function(item)), ray.put(function)
    return ray.get([call.remote(shared, item) for item in items])


def _pipeline(
    sources: Sequence[Source | StoredPosts], store: Store, bounds: PoolConfig
) -> ray.data.Dataset:
    _configure_ray_data()
    pools = size_pools(bounds, sum(source.size for source in sources))
    unpack_on_every_node()
    chunks = ray.data.from_items(
        [{"id": index} for index in range(len(sources))],
        override_num_blocks=min(len(sources), pools.readers * TASKS_OF_A_READER),
    ).map_batches(
        stages.read,
        fn_args=[sources],
        compute=ray.data.TaskPoolStrategy(size=pools.readers),
        num_cpus=pools.cpus,
        max_retries=RESTARTS,
        **_AS_ARROW,
    )

    def pool(least: int, most: int) -> dict[str, Any]:
        size = ray.data.ActorPoolStrategy(min_size=least, max_size=most, initial_size=most)
        # A task waits out the time until a lost node is noticed. It ends with its actor.
        restarts = {"max_restarts": RESTARTS, "max_task_retries": -1}
        return {"fn_constructor_args": [store], "compute": size, **restarts, **_AS_ARROW}

    on_cpus = pool(bounds.min_workers, pools.workers) | {"num_cpus": pools.cpus}
    if not pools.gpu_workers:
        return chunks.map_batches(stages.FindAndScore, **on_cpus)
    on_gpus = pool(bounds.min_gpu_workers, pools.gpu_workers)
    on_gpus |= {"batch_size": 1, "num_cpus": 0, "num_gpus": bounds.gpus_per_worker}
    on_gpus["fn_constructor_args"] = [store, bounds.mixed_precision]
    return chunks.map_batches(stages.Find, **on_cpus).map_batches(stages.Score, **on_gpus)


def _configure_ray_data() -> None:
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    # These arguments are the only bound on retries: without them a crashing worker loops for ever.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.raise_original_map_exception = True
    # By default the pool halves while the first chunks trickle in, and then loads its models again.
    context.autoscaling_config.actor_pool_util_downscaling_threshold = 0.1
    context.target_max_block_size = 64 * 2**10  # below a chunk's size, so each goes out at once
