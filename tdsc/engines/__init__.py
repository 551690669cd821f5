"""The two engines that run the one pipeline, and the choice between them.

`scoring.run.Engine` is their interface. Only `on_ray` imports Ray.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TYPE_CHECKING

from tdsc.config.scoring import EngineConfig
from tdsc.errors import InputError
from tdsc.storage import StoragePath

if TYPE_CHECKING:
    from tdsc.scoring.run import Engine

SMALL_INPUT_BYTES = 8_000_000
"""Uncompressed. One process scores this much with `fast` about as soon as two on Ray do."""

SMALL_STORE_BYTES = 100_000_000


def has_cluster() -> bool:
    return bool(os.environ.get("RAY_ADDRESS"))


def needs_ray(config: EngineConfig, input_bytes: int) -> bool:
    """`auto` is local for small input, unless a cluster is given or workers are asked for."""
    if config.engine != "auto":
        return config.engine == "ray"
    asks_for_workers = config.gpu_workers > 0 or max(config.workers or 1, config.min_workers) > 1
    return has_cluster() or asks_for_workers or input_bytes > SMALL_INPUT_BYTES


def engine_for_scoring(
    config: EngineConfig, input_bytes: int, paths: Sequence[StoragePath]
) -> AbstractContextManager["Engine"]:
    """`paths` are those that the workers read or write."""
    return _engine(config, needs_ray(config, input_bytes), paths)


@contextmanager
def engine_for_store(config: EngineConfig, folder: StoragePath) -> Iterator["Engine"]:
    """For a purge or a report, `auto` is Ray only for a large store that a cluster can work on."""
    on_ray = config.engine == "ray"
    with ExitStack() as stack:
        if config.engine == "auto" and has_cluster() and _size_of(folder) > SMALL_STORE_BYTES:
            from tdsc.engines.on_ray.capacity import has_cpus
            from tdsc.engines.on_ray.cluster import ray_cluster
            from tdsc.engines.on_ray.shared_paths import unshared_paths

            stack.enter_context(ray_cluster())
            on_ray = has_cpus() and not unshared_paths([folder])
        yield stack.enter_context(_engine(config, on_ray, [folder]))


@contextmanager
def sharing_paths(paths: Sequence[StoragePath]) -> Iterator[None]:
    """Join the cluster, if one is given, and refuse any path that its other nodes cannot see."""
    if not has_cluster():
        yield
        return
    from tdsc.engines.on_ray.cluster import ray_cluster
    from tdsc.engines.on_ray.shared_paths import unshared_paths

    with ray_cluster():
        for path in unshared_paths(paths):
            raise InputError(
                f"{path}: a local path, which the cluster's other nodes cannot see. Use s3://, "
                "or, if every node mounts it, list its folder in TDSC_SHARED_PATHS."
            )
        yield


@contextmanager
def _engine(config: EngineConfig, on_ray: bool, paths: Sequence[StoragePath]) -> Iterator["Engine"]:
    if not on_ray:
        from tdsc.engines.local import LocalEngine

        yield LocalEngine(config)
        return
    from tdsc.engines.on_ray.score import RayEngine

    with sharing_paths(paths), ExitStack() as until_done:
        yield RayEngine(config, until_done)


def _size_of(folder: StoragePath) -> int:
    return sum(file.size for file in (folder / "records").files())
