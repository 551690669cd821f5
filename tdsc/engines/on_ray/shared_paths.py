"""Finds the local paths that a cluster's other nodes cannot see."""

import os
from collections.abc import Iterable

from tdsc.engines.on_ray.autoscaler import can_grow
from tdsc.engines.on_ray.capacity import live_nodes
from tdsc.storage import DiskPath, StoragePath, storage_path, working_copy


def unshared_paths(paths: Iterable[StoragePath]) -> list[StoragePath]:
    """Return those of the paths that are on this machine's disk, where other nodes cannot see them.

    A path is shared if it is in a folder of TDSC_SHARED_PATHS or in the job's upload, or if the
    cluster is one fixed node. Give only the paths that workers open: the driver reads models,
    configs and corpora for them.
    """
    if len(live_nodes()) == 1 and not can_grow():
        return []
    names = os.environ.get("TDSC_SHARED_PATHS", "").split(os.pathsep)
    shared = [storage_path(name) for name in names if name]
    upload = working_copy()
    if upload:
        shared.append(upload)  # Ray unpacks it at the same path on every node.
    on_disk = [path for path in paths if isinstance(path, DiskPath)]
    return [path for path in on_disk if not any(map(path.is_within, shared))]
