"""Asks Ray's autoscaler for nodes, and finds out whether it can add them.

No public interface tells that, so `_cluster_status` uses two private ones. No other code does.
"""

import logging
import time
from functools import cache
from typing import Any

import ray

POLL_SECONDS = 1
FIRST_REPORT_TIMEOUT_SECONDS = 60

Resources = dict[str, float]
"""What a node has or a worker needs, by Ray's names, as in {"CPU": 1, "GPU": 0.5}."""


@cache
def can_grow() -> bool:
    """Return whether the cluster has an autoscaler that tdsc can ask for nodes.

    It must report the requests that it cannot meet, as version 2 of Ray's autoscaler does.
    """
    try:
        nodes = _cluster_status().cluster_resource_state.node_states
        if not any(node.instance_id for node in nodes):
            return False
        deadline = time.monotonic() + FIRST_REPORT_TIMEOUT_SECONDS
        state = _cluster_status().autoscaling_state
        while not state.autoscaler_state_version:
            # A new head with nothing to offer may be up before its autoscaler is.
            if ray.cluster_resources().get("CPU") or time.monotonic() > deadline:
                return False
            time.sleep(POLL_SECONDS)
            state = _cluster_status().autoscaling_state
        # Read the private fields once, so that one which Ray has dropped fails now, not in a wait.
        _refused_requests(state)
        _is_starting_nodes(state)
    except (AttributeError, ImportError) as error:
        logging.getLogger(__name__).warning(
            "tdsc cannot ask the autoscaler of Ray %s (%s), so it uses only the nodes that are up. "
            "Upgrade tdsc, or give the cluster min_workers.",
            ray.__version__,
            error,
        )
        return False
    return True


def wait_for_nodes(needs: list[Resources]) -> bool:
    """Ask the autoscaler for nodes with room for these workers' resources, and wait for them.

    Return True once they are up, or False if it refuses.
    """
    group = ray.util.placement_group(needs)
    has_announced = False
    try:
        while not group.wait(POLL_SECONDS):
            state = _cluster_status().autoscaling_state
            if group.id.hex() in _refused_requests(state):
                return False
            if not has_announced and _is_starting_nodes(state):
                logging.getLogger(__name__).warning("Waiting for the autoscaler to start nodes")
                has_announced = True
        return True
    finally:
        ray.util.remove_placement_group(group)


def _refused_requests(state: Any) -> str:
    """Return the autoscaler's text on the placement groups that it cannot meet, with their ids."""
    return " ".join(request.details for request in state.infeasible_gang_resource_requests)


def _is_starting_nodes(state: Any) -> bool:
    return bool(state.pending_instances or state.pending_instance_requests)


def _cluster_status() -> Any:
    """Fetch the state of the nodes and of the autoscaler, through Ray's private interfaces."""
    from ray.core.generated.autoscaler_pb2 import GetClusterStatusReply

    client = ray._private.worker.global_worker.gcs_client
    return GetClusterStatusReply.FromString(client.get_cluster_status())
