"""Scores posts as a streaming Ray Data pipeline.

    files ─ read (tasks) ─▶ filter, find (CPU actors) ─▶ score, stage (CPU or GPU actors) ─▶ driver
    staged days ─ decide (tasks) ─▶ write each table (tasks) ─▶ driver

One actor knows which records have scores. The driver gets only counts, hashes of ids and the names
of staged files.
"""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import ray
import ray.data

from tdsc.config.scoring import EngineConfig
from tdsc.engines.dead_workers import MAX_RESTARTS
from tdsc.engines.on_ray import stages
from tdsc.engines.on_ray.capacity import has_cpus, impossible_request
from tdsc.engines.on_ray.cluster import ray_cluster, unpack_on_every_node
from tdsc.engines.on_ray.coordinator import start_coordinator
from tdsc.engines.on_ray.pool_sizes import Pools, size_pools
from tdsc.engines.on_ray.worker_errors import unwrapping_worker_errors
from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.source_file import Source
from tdsc.scoring.stored_posts import StoredPosts
from tdsc.storage import StoragePath
from tdsc.store.merging.staging import StagedChunk
from tdsc.store.reader import Store

TASKS_PER_READER = 16
"""The input files are dealt into at most this many reading tasks for each reader."""

_AS_ARROW: dict[str, Any] = {"batch_size": None, "batch_format": "pyarrow"}


class RayEngine:
    """The engine that spreads work over Ray's workers.

    A private Ray starts only once there is work for it, and ends when `until_done` closes.
    """

    def __init__(self, config: EngineConfig, until_done: ExitStack) -> None:
        self.config = config
        self._until_done = until_done

    def score(
        self,
        sources: Sequence[Source | StoredPosts],
        store: Store,
        earlier_chunks: Sequence[StoragePath],
    ) -> Iterator[tuple[ReadCounts, StagedChunk]]:
        """Score the sources on Ray Data, and yield each chunk's counts and its file of results.

        Each worker is logged once, when its first chunk arrives.
        """
        self._until_done.enter_context(ray_cluster())
        with unwrapping_worker_errors():
            coordinator = start_coordinator(store, earlier_chunks)
            logged_workers: set[str] = set()
            pipeline = _build_pipeline(sources, store, coordinator, self.config)
            for batch in pipeline.iter_batches(**_AS_ARROW):
                for row in batch.to_pylist():
                    for worker in sorted(set(row["workers"]) - logged_workers):
                        logged_workers.add(worker)
                        logging.getLogger(__name__).warning(worker)
                    yield (
                        ReadCounts.model_validate_json(row["counts"]),
                        StagedChunk(*json.loads(row["staged"])),
                    )
            ray.kill(coordinator)

    def map(self, function: Callable[[Any], Any], items: list[Any]) -> list[Any]:
        """Call a function on each item in a Ray task, and return the results in order."""
        if not items:
            return []
        self._until_done.enter_context(ray_cluster())
        if not has_cpus():
            raise impossible_request("a CPU", "Add CPUs, or give --engine local")
        call = ray.remote(lambda function, item: function(item))
        shared_function = ray.put(function)
        with unwrapping_worker_errors():
            return ray.get([call.remote(shared_function, item) for item in items])


def _build_pipeline(
    sources: Sequence[Source | StoredPosts], store: Store, coordinator: Any, bounds: EngineConfig
) -> ray.data.Dataset:
    """Return the lazy Ray dataset that reads the sources, scores them and saves each chunk.

    It first decides how many workers to use, which may mean waiting for nodes.
    """
    pools = size_pools(bounds, sum(source.size for source in sources))
    _configure_ray_data(pools)
    unpack_on_every_node()
    chunks = ray.data.from_items(
        [{"id": index} for index in range(len(sources))],
        override_num_blocks=min(len(sources), pools.readers * TASKS_PER_READER),
    ).map_batches(
        stages.read,
        fn_args=[sources, coordinator],
        compute=ray.data.TaskPoolStrategy(size=pools.readers),
        num_cpus=pools.cpus,
        **_AS_ARROW,
    )

    def actor_pool(least: int, most: int) -> dict[str, Any]:
        """Return the arguments of `map_batches` for a pool of actors that starts at full size."""
        size = ray.data.ActorPoolStrategy(min_size=least, max_size=most, initial_size=most)
        return {"fn_constructor_args": [store, coordinator], "compute": size, **_AS_ARROW}

    on_cpus = actor_pool(bounds.min_workers, pools.workers) | {"num_cpus": pools.cpus}
    if not pools.gpu_workers:
        return chunks.map_batches(stages.FindAndScore, **on_cpus)
    on_gpus = actor_pool(bounds.min_gpu_workers, pools.gpu_workers)
    on_gpus |= {"batch_size": 1, "num_cpus": 0, "num_gpus": pools.gpus}
    on_gpus["fn_constructor_args"] = [store, coordinator, bounds.mixed_precision]
    return chunks.map_batches(stages.Find, **on_cpus).map_batches(stages.Score, **on_gpus)


def _configure_ray_data(pools: Pools) -> None:
    """Silence Ray Data, and limit it to the CPUs and GPUs that the run's workers were granted.

    It is also set to keep idle actors longer, and to pass each chunk on as soon as it is ready.
    """
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.raise_original_map_exception = True
    context.max_consecutive_actor_init_deaths = MAX_RESTARTS
    context.execution_options.resource_limits = ray.data.ExecutionResources.for_limits(
        **pools.totals
    )
    # By default the pool halves while the first chunks trickle in, and then loads its models again.
    context.autoscaling_config.actor_pool_util_downscaling_threshold = 0.1
    # A block is smaller than a chunk, so that each chunk is passed on as soon as it is ready.
    context.target_max_block_size = 64 * 2**10
