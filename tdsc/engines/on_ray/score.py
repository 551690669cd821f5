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
from tdsc.engines.on_ray import stages
from tdsc.engines.on_ray.capacity import has_cpus, never_met
from tdsc.engines.on_ray.cluster import plain_errors, ray_cluster, unpack_on_every_node
from tdsc.engines.on_ray.coordinator import RESTARTS, start_coordinator
from tdsc.engines.on_ray.pools import Pools, size_pools
from tdsc.readers.counts import ReadCounts
from tdsc.readers.sources import Source
from tdsc.scoring.stored_posts import StoredPosts
from tdsc.storage import StoragePath
from tdsc.store.layout import Store
from tdsc.store.staging import Staged

TASKS_OF_A_READER = 16

_AS_ARROW: dict[str, Any] = {"batch_size": None, "batch_format": "pyarrow"}


class RayEngine:
    """A private Ray starts only once there is work for it, and ends when `until_done` closes."""

    def __init__(self, config: EngineConfig, until_done: ExitStack) -> None:
        self.config, self._until_done = config, until_done

    def score(
        self,
        sources: Sequence[Source | StoredPosts],
        store: Store,
        earlier_chunks: Sequence[StoragePath],
    ) -> Iterator[tuple[ReadCounts, Staged]]:
        self._until_done.enter_context(ray_cluster())
        with plain_errors():
            coordinator, workers = start_coordinator(store, earlier_chunks), set[str]()
            pipeline = _pipeline(sources, store, coordinator, self.config)
            for batch in pipeline.iter_batches(**_AS_ARROW):
                for row in batch.to_pylist():
                    for worker in sorted(set(row["workers"]) - workers):
                        workers.add(worker)
                        logging.getLogger(__name__).warning(worker)
                    yield (
                        ReadCounts.model_validate_json(row["counts"]),
                        Staged(*json.loads(row["staged"])),
                    )
            ray.kill(coordinator)

    def map(self, function: Callable[[Any], Any], items: list[Any]) -> list[Any]:
        if not items:
            return []
        self._until_done.enter_context(ray_cluster())
        if not has_cpus():
            raise never_met("a CPU", "Add CPUs, or give --engine local")
        call, shared = ray.remote(lambda function, item: function(item)), ray.put(function)
        with plain_errors():
            return ray.get([call.remote(shared, item) for item in items])


def _pipeline(
    sources: Sequence[Source | StoredPosts], store: Store, coordinator: Any, bounds: EngineConfig
) -> ray.data.Dataset:
    pools = size_pools(bounds, sum(source.size for source in sources))
    _configure_ray_data(pools)
    unpack_on_every_node()
    chunks = ray.data.from_items(
        [{"id": index} for index in range(len(sources))],
        override_num_blocks=min(len(sources), pools.readers * TASKS_OF_A_READER),
    ).map_batches(
        stages.read,
        fn_args=[sources, coordinator],
        compute=ray.data.TaskPoolStrategy(size=pools.readers),
        num_cpus=pools.cpus,
        **_AS_ARROW,
    )

    def pool(least: int, most: int) -> dict[str, Any]:
        size = ray.data.ActorPoolStrategy(min_size=least, max_size=most, initial_size=most)
        return {"fn_constructor_args": [store, coordinator], "compute": size, **_AS_ARROW}

    on_cpus = pool(bounds.min_workers, pools.workers) | {"num_cpus": pools.cpus}
    if not pools.gpu_workers:
        return chunks.map_batches(stages.FindAndScore, **on_cpus)
    on_gpus = pool(bounds.min_gpu_workers, pools.gpu_workers)
    on_gpus |= {"batch_size": 1, "num_cpus": 0, "num_gpus": pools.gpus}
    on_gpus["fn_constructor_args"] = [store, coordinator, bounds.mixed_precision]
    return chunks.map_batches(stages.Find, **on_cpus).map_batches(stages.Score, **on_gpus)


def _configure_ray_data(pools: Pools) -> None:
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.raise_original_map_exception = True
    context.max_consecutive_actor_init_deaths = RESTARTS
    context.execution_options.resource_limits = ray.data.ExecutionResources.for_limits(
        **pools.totals
    )
    # By default the pool halves while the first chunks trickle in, and then loads its models again.
    context.autoscaling_config.actor_pool_util_downscaling_threshold = 0.1
    context.target_max_block_size = 64 * 2**10  # below a chunk's size, so each goes out at once
