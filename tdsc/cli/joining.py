"""Joins a cluster early, so that a path out of its reach is refused before any work."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tdsc.places import Place


@contextmanager
def within_reach(output: Place, inputs: Sequence[Place] = ()) -> Iterator[None]:
    """A private Ray sees every path, and starts only once there is work for it."""
    if not os.environ.get("RAY_ADDRESS"):
        yield
        return
    from tdsc.distributed.cluster import ray_cluster
    from tdsc.distributed.reach import require_reach

    with ray_cluster():
        require_reach(output, inputs)
        yield
