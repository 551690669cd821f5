"""Refuses local paths that a cluster's other nodes cannot see."""

import os
from collections.abc import Iterable

from tdsc.engines.on_ray.capacity import can_grow, live_nodes
from tdsc.errors import InputError
from tdsc.storage import DiskPath, StoragePath, storage_path, working_copy


def require_shared_paths(output: StoragePath, inputs: Iterable[StoragePath] = ()) -> None:
    """Only workers' files matter. The driver reads models, configs and corpora for them."""
    if len(live_nodes()) == 1 and not can_grow():
        return
    names = os.environ.get("TDSC_SHARED_PATHS", "").split(os.pathsep)
    shared = [storage_path(name) for name in names if name]
    if upload := working_copy():
        shared.append(upload)  # Ray unpacks it at the same path on every node
    for path in (output, *inputs):
        if isinstance(path, DiskPath) and not any(map(path.is_within, shared)):
            raise InputError(
                f"{path}: a local path, which the cluster's other nodes cannot see. Use s3://, "
                "or, if every node mounts it, list its folder in TDSC_SHARED_PATHS."
            )
