"""Joins a cluster early, so that a path out of its reach is refused before any work."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tdsc.storage import StoragePath


@contextmanager
def within_reach(output: StoragePath, inputs: Sequence[StoragePath] = ()) -> Iterator[None]:
    """A private Ray sees every path, and starts only once there is work for it."""
    if not os.environ.get("RAY_ADDRESS"):
        yield
        return
    from tdsc.engines.on_ray.cluster import ray_cluster
    from tdsc.engines.on_ray.shared_paths import require_shared_paths

    with ray_cluster():
        require_shared_paths(output, inputs)
        yield
