"""Chooses where a job runs: in this process, on this machine's cores or on Ray.

Ray is imported only once it is needed, so a small run never pays for it.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import TYPE_CHECKING

from tdsc.config.scoring import EngineConfig
from tdsc.engines.machine import usable_cores
from tdsc.errors import InputError
from tdsc.storage import StoragePath

if TYPE_CHECKING:
    from tdsc.scoring.engine_interface import Engine

MANY_CORES = 8
LARGE_INPUT_BYTES = 200_000_000
"""From so many cores on, Ray reads several files at once, where tdsc's own workers have one reader.
With more uncompressed input than this, that makes up for the time that Ray takes to start."""

SMALL_STORE_BYTES = 100_000_000
"""The size of a store's `records` up to which `auto` purges and reports locally."""


def has_cluster() -> bool:
    """Return whether RAY_ADDRESS names a cluster to join."""
    return bool(os.environ.get("RAY_ADDRESS"))


def needs_ray(config: EngineConfig, input_bytes: int) -> bool:
    """Return whether this much input is to be scored on Ray.

    The engine `auto` is Ray if a cluster is given, if the config has keys that only Ray heeds, or
    if a large input meets many cores.
    """
    if config.engine != "auto":
        return config.engine == "ray"
    if has_cluster() or config.gpu_workers > 0 or config.min_workers > 1:
        return True
    return input_bytes > LARGE_INPUT_BYTES and (config.workers or usable_cores()) >= MANY_CORES


def engine_for_scoring(
    config: EngineConfig, input_bytes: int, paths: Sequence[StoragePath]
) -> AbstractContextManager["Engine"]:
    """Open the engine that suits this much input. `paths` are those that workers read or write."""
    return _open_engine(config, needs_ray(config, input_bytes), paths)


@contextmanager
def engine_for_store(config: EngineConfig, folder: StoragePath) -> Iterator["Engine"]:
    """Open the engine for work on a whole store, such as a purge or a report.

    The engine `auto` is Ray only if the store is large, and a cluster is given that has CPUs and
    can see the store.
    """
    on_ray = config.engine == "ray"
    with ExitStack() as stack:
        if config.engine == "auto" and has_cluster() and _records_bytes(folder) > SMALL_STORE_BYTES:
            from tdsc.engines.on_ray.capacity import has_cpus
            from tdsc.engines.on_ray.cluster import ray_cluster
            from tdsc.engines.on_ray.shared_paths import unshared_paths

            stack.enter_context(ray_cluster())
            on_ray = has_cpus() and not unshared_paths([folder])
        yield stack.enter_context(_open_engine(config, on_ray, [folder]))


@contextmanager
def sharing_paths(paths: Sequence[StoragePath]) -> Iterator[None]:
    """Stay joined to the cluster during the block, and refuse any path that its nodes cannot see.

    If RAY_ADDRESS names no cluster, this does nothing.
    """
    if not has_cluster():
        yield
        return
    from tdsc.engines.on_ray.cluster import ray_cluster
    from tdsc.engines.on_ray.shared_paths import unshared_paths

    with ray_cluster():
        unshared = unshared_paths(paths)
        if unshared:
            raise InputError(
                f"{unshared[0]}: a local path, which the cluster's other nodes cannot see. Use "
                "s3://, or, if every node mounts it, list its folder in TDSC_SHARED_PATHS."
            )
        yield


@contextmanager
def _open_engine(
    config: EngineConfig, on_ray: bool, paths: Sequence[StoragePath]
) -> Iterator["Engine"]:
    """Yield an engine of this machine, or else Ray's once all nodes are known to see `paths`."""
    if on_ray:
        from tdsc.engines.on_ray.score import RayEngine

        with sharing_paths(paths), ExitStack() as until_done:
            yield RayEngine(config, until_done)
    elif config.engine == "local":
        from tdsc.engines.local import LocalEngine

        yield LocalEngine(config)
    else:
        from tdsc.engines.on_cores import CoresEngine

        with ExitStack() as until_done:
            yield CoresEngine(config, until_done)


def _records_bytes(store: StoragePath) -> int:
    """Return the bytes in a store's `records` folder, as a measure of how large the store is."""
    return sum(file.size for file in (store / "records").files())
