"""Joins the cluster at RAY_ADDRESS, or starts a private Ray that stays on this machine."""

import logging
import os
import secrets
import shlex
import site
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy as OnNode

from tdsc.engines.on_ray.versions import same_versions
from tdsc.storage import working_copy

PRIVATE_OBJECT_STORE_BYTES = 512 * 2**20

LONGEST_TMPDIR_FOR_SOCKETS = 39
"""Linux allows a socket's path 107 bytes, and Ray adds up to 68 to TMPDIR for its own."""

# Without these, glibc returns the memory of each batch's tensors to the kernel, and the next batch
# pays the page faults to get it back.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}


@contextmanager
def ray_cluster() -> Iterator[None]:
    """Keep this process connected to Ray during the block.

    It joins the cluster at RAY_ADDRESS after checking its software, or else starts a private Ray,
    and disconnects at the end. If the process is connected already, this does nothing.
    """
    if ray.is_initialized():
        yield
        return
    # Ray prints its news of nodes to standard output, which is for results.
    with tempfile.TemporaryDirectory(prefix="tdsc-") as private_home, redirect_stdout(sys.stderr):
        try:
            if os.environ.get("RAY_ADDRESS"):
                with same_versions():
                    ray.init(logging_level=logging.ERROR, log_to_driver=False)
            else:
                _start_private_ray(private_home)
            yield
        finally:
            ray.shutdown()


def unpack_on_every_node() -> None:
    """Make every node unpack the folder that was uploaded with the job, before any worker starts.

    Nodes on one machine share that folder, and each replaces it when it runs the job's first task.
    Other processes then lose their working folder, which crashes one that is importing torch.
    """
    nodes = [node["NodeID"] for node in ray.nodes() if node["Alive"]]
    upload = working_copy() if len(nodes) > 1 else None
    if upload:
        empty_task = ray.remote(num_cpus=0, max_calls=1)(lambda: None)
        for node in nodes:
            ray.get(empty_task.options(scheduling_strategy=OnNode(node, soft=True)).remote())
        os.chdir(upload.path)


def _start_private_ray(private_home: str) -> None:
    """Start a Ray on this machine that listens on 127.0.0.1 alone and contacts no other host."""
    # Even with usage reporting off, Ray asks cloud metadata servers which cloud this is, unless
    # it finds ~/ray_bootstrap_config.yaml. So its daemons get a home of their own that has one.
    home = str(Path.home())
    Path(private_home, "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(PYTHONUSERBASE=site.getuserbase(), HOME=private_home)
    # Ray would save its token in that home, where the workers do not look.
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    if (
        sys.platform == "linux"
        and len(os.fsencode(os.getenv("TMPDIR", ""))) > LONGEST_TMPDIR_FOR_SOCKETS
    ):
        os.environ.setdefault("RAY_TMPDIR", "/tmp")  # as Ray itself does on macOS
    worker_environment: dict = {"env_vars": {"HOME": home, **_KEEP_FREED_MEMORY}}
    if sys.platform != "win32":
        # Ray gives Python's path to bash unquoted, so no worker would start if it has a space.
        worker_environment["py_executable"] = shlex.quote(sys.executable)
    try:
        ray.init(
            address="local",
            _node_ip_address="127.0.0.1",
            include_dashboard=False,
            object_store_memory=PRIVATE_OBJECT_STORE_BYTES,
            runtime_env=worker_environment,
            _system_config={"enable_metrics_collection": False},
            logging_level=logging.ERROR,
            log_to_driver=False,
        )
    finally:
        os.environ["HOME"] = home
