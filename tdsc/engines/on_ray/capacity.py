"""Finds what a cluster has or can grow to, so that no request waits for ever."""

from collections.abc import Callable

import ray

from tdsc.engines.on_ray.autoscaler import Resources, can_grow, wait_for_nodes
from tdsc.errors import InputError

_SHRINK_FACTOR = 0.75
"""After the autoscaler refuses some number of workers, it is asked for this share of them."""

_FLOAT_TOLERANCE = 1e-9


def live_nodes() -> list[Resources]:
    """Return the total resources of each node that is up, whether they are in use or not."""
    return [dict(node["Resources"]) for node in ray.nodes() if node["Alive"]]


def has_cpus() -> bool:
    """Return whether the cluster has a node with a whole CPU, or can grow."""
    return can_grow() or any(node.get("CPU", 0) >= 1 for node in live_nodes())


def grant_workers(
    needs: Callable[[int], list[Resources]], at_least: int, wanted: int
) -> int | None:
    """Return how many workers the cluster can hold, up to `wanted`, or None if under `at_least`.

    `needs(count)` lists the resources that so many workers take. If nodes must be started for them,
    this waits until they are up.
    """
    grows = can_grow()
    count = wanted
    while count >= at_least:
        # Nodes that other jobs keep busy count too, since those jobs will end.
        if _fits(needs(count), live_nodes()) or (grows and wait_for_nodes(needs(count))):
            return count
        if grows:
            count = min(count - 1, max(int(count * _SHRINK_FACTOR), at_least))
        else:
            count -= 1
    return None


def impossible_request(request: str, remedy: str) -> InputError:
    """Return the error for a request that the cluster can never meet, with what it does have."""
    totals = ray.cluster_resources()
    autoscaler = "its autoscaler cannot add enough" if can_grow() else "no autoscaler"
    return InputError(
        f"The cluster can never meet a request for {request}. It has {totals.get('CPU', 0):g} CPUs "
        f"and {totals.get('GPU', 0):g} GPUs, and {autoscaler}. {remedy}."
    )


def _fits(needs: list[Resources], nodes: list[Resources]) -> bool:
    """Return whether the nodes have room for all the workers, given what each worker needs.

    Each worker, largest first, goes to the first node with room. What is placed is subtracted from
    `nodes`.
    """
    by_size = sorted(needs, key=lambda need: (need.get("GPU", 0), need.get("CPU", 0)), reverse=True)
    for need in by_size:
        node = next((node for node in nodes if _has_room(node, need)), None)
        if node is None:
            return False
        node.update({name: node[name] - amount for name, amount in need.items()})
    return True


def _has_room(node: Resources, need: Resources) -> bool:
    """Return whether the node has enough left of every resource that a worker needs."""
    return all(node.get(name, 0) >= amount - _FLOAT_TOLERANCE for name, amount in need.items())
