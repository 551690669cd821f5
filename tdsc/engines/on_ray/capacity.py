"""Finds what a cluster has or can grow to, so that no request waits for ever."""

import logging
import time
from collections.abc import Callable
from functools import cache

import ray
from ray.core.generated.autoscaler_pb2 import GetClusterStatusReply

from tdsc.errors import InputError

Resources = dict[str, float]

SECONDS_BETWEEN_LOOKS = 1
SECONDS_FOR_A_FIRST_REPORT = 60
_SHRINK = 0.75


def live_nodes() -> list[Resources]:
    return [dict(node["Resources"]) for node in ray.nodes() if node["Alive"]]


@cache
def can_grow() -> bool:
    """Whether an autoscaler runs that reports what it cannot do, as Ray's second version does."""
    if not any(node.instance_id for node in _status().cluster_resource_state.node_states):
        return False
    deadline = time.monotonic() + SECONDS_FOR_A_FIRST_REPORT
    while not _status().autoscaling_state.autoscaler_state_version:
        # A new head with nothing to offer may be up before its autoscaler is.
        if ray.cluster_resources().get("CPU") or time.monotonic() > deadline:
            return False
        time.sleep(SECONDS_BETWEEN_LOOKS)
    return True


def has_cpus() -> bool:
    return can_grow() or any(node.get("CPU", 0) >= 1 for node in live_nodes())


def grant(needs: Callable[[int], list[Resources]], at_least: int, wanted: int) -> int | None:
    """The most workers whose `needs` the cluster can meet. Waits while it starts nodes for them."""
    grows = can_grow()
    count = wanted
    while count >= at_least:
        # Nodes that other jobs keep busy count: their turn will end.
        if _fits(needs(count), live_nodes()) or (grows and _grows_to(needs(count))):
            return count
        count = min(count - 1, max(int(count * _SHRINK), at_least) if grows else count)
    return None


def never_met(request: str, remedy: str) -> InputError:
    totals = ray.cluster_resources()
    return InputError(
        f"The cluster can never meet a request for {request}. It has {totals.get('CPU', 0):g} CPUs "
        f"and {totals.get('GPU', 0):g} GPUs, and "
        f"{'its autoscaler cannot add enough' if can_grow() else 'no autoscaler'}. {remedy}."
    )


def _fits(needs: list[Resources], free: list[Resources]) -> bool:
    for need in sorted(needs, key=lambda need: (need.get("GPU", 0), need.get("CPU", 0)))[::-1]:
        roomy = (node for node in free if all(node.get(k, 0) >= v - 1e-9 for k, v in need.items()))
        if (node := next(roomy, None)) is None:
            return False
        node.update({name: node[name] - amount for name, amount in need.items()})
    return True


def _grows_to(needs: list[Resources]) -> bool:
    """No Ray interface gives an autoscaler's limits, so ask it for the nodes and see."""
    group, told = ray.util.placement_group(needs), False
    try:
        while not group.wait(SECONDS_BETWEEN_LOOKS):
            state = _status().autoscaling_state
            if any(group.id.hex() in x.details for x in state.infeasible_gang_resource_requests):
                return False
            if not told and (state.pending_instances or state.pending_instance_requests):
                logging.getLogger(__name__).warning("Waiting for the autoscaler to start nodes")
                told = True
        return True
    finally:
        ray.util.remove_placement_group(group)


def _status() -> GetClusterStatusReply:
    client = ray._private.worker.global_worker.gcs_client
    return GetClusterStatusReply.FromString(client.get_cluster_status())
