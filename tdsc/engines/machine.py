"""How many cores this machine lets a run use, and how many workers its memory holds."""

from functools import cache

BYTES_FOR_A_WORKER = 2 * 2**30
"""The memory that a worker needs with the largest shipped model, or for a task of the merge."""


def usable_cores() -> int:
    """Return the number of cores, within the limits of a container or a batch system."""
    from joblib import cpu_count

    return cpu_count()


@cache
def workers_that_fit() -> int:
    """Return one worker for each core, or fewer if memory is short. Two are taken always to fit."""
    from psutil import virtual_memory

    return min(usable_cores(), max(virtual_memory().total // BYTES_FOR_A_WORKER, 2))
