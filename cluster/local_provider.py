"""The autoscaler's node provider for local.py."""

from typing import Any
from uuid import uuid4

from ray._private import ray_constants
from ray.autoscaler._private.fake_multi_node.node_provider import FakeMultiNodeProvider


class LocalNodes(FakeMultiNodeProvider):
    """Ray's fake nodes, but each unpacks jobs into a folder of its own, as real ones do.

    If they shared one, a node that joins would replace the files of the jobs that are running.
    """

    def _create_node_with_resources_and_labels(self, *arguments: Any) -> None:
        """Start a node as Ray does, after giving it a new name for its folder of jobs."""
        with self.lock:
            ray_constants.DEFAULT_RUNTIME_ENV_DIR_NAME = f"runtime_resources-{uuid4().hex[:8]}"
            super()._create_node_with_resources_and_labels(*arguments)
