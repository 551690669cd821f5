"""Refuses local paths that a cluster's other nodes cannot see."""

import os
from collections.abc import Iterable

from tdsc.distributed.capacity import can_grow, live_nodes
from tdsc.errors import InputError
from tdsc.places import DiskPlace, Place, place_at, working_copy


def require_reach(output: Place, inputs: Iterable[Place] = ()) -> None:
    """Only workers' files matter. The driver reads models, configs and corpora for them."""
    if len(live_nodes()) == 1 and not can_grow():
        return
    names = os.environ.get("TDSC_SHARED_PATHS", "").split(os.pathsep)
    shared = [place_at(name) for name in names if name]
    if upload := working_copy():
        shared.append(upload)  # Ray unpacks it at the same path on every node
    for place in (output, *inputs):
        if isinstance(place, DiskPlace) and not any(map(place.is_within, shared)):
            raise InputError(
                f"{place}: a local path, which the cluster's other nodes cannot see. Use s3://, "
                "or, if every node mounts it, list its folder in TDSC_SHARED_PATHS."
            )
