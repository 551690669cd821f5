"""A Ray cluster on this machine, which listens on loopback only and runs until Ctrl-C.

Ray's real autoscaler starts and ends the node types of aws.yaml, each as a few processes with at
most two CPUs. Their GPUs are only declared, so members that get one train on the CPU.
"""

import argparse
import os
import secrets
import shlex
import signal
import site
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import yaml

HERE = Path(__file__).absolute().parent
PROVIDER = "local_provider.LocalNodes"
HEAD_ID = "f" * 51 + "00000"  # the one that this provider expects
MAX_CPUS_OF_A_NODE = 2
MAX_NODES_OF_A_TYPE = 2
OBJECT_STORE_BYTES = 200 * 2**20
SECONDS_TO_START = 120
SHORT_TEMPORARY_FOLDER = "/tmp"
"""Ray's sockets lie below this. Their paths may have 103 bytes, too few for macOS's TMPDIR."""

REQUIRED_COMMAND_LISTS = (
    "initialization_commands",
    "setup_commands",
    "head_setup_commands",
    "worker_setup_commands",
    "head_start_ray_commands",
    "worker_start_ray_commands",
)
"""Keys that the autoscaler's config must have, though local nodes run no such commands."""

LOOPBACK_VARIABLES = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled",
    "RAY_DATA_USAGE_DISABLED": "1",
    "RAY_GRAFANA_HOST": "DISABLED",
    "RAY_PROMETHEUS_HOST": "disabled",
}
AUTOSCALER_VARIABLES = {
    "PYTHONPATH": str(HERE),
    "RAY_FAKE_CLUSTER": "1",
    "TDSC_DECLARED_GPUS": "1",
    "RAY_enable_autoscaler_v2": "1",
    "AUTOSCALER_UPDATE_INTERVAL_S": "1",
    "RAY_CLOUD_INSTANCE_ID": HEAD_ID,
    "RAY_OVERRIDE_NODE_ID_FOR_TESTING": HEAD_ID,
}


def autoscaling_config(address: str, idle_seconds: float) -> dict[str, Any]:
    """Return the autoscaler's config for the head at `address`: aws.yaml, scaled down to fit here.

    A node is ended after `idle_seconds` without work.
    """
    aws = yaml.safe_load((HERE / "aws.yaml").read_bytes())
    return {
        "cluster_name": "tdsc-local",
        "max_workers": aws["max_workers"],
        "idle_timeout_minutes": idle_seconds / 60,
        "provider": {
            "type": "external",
            "module": PROVIDER,
            "gcs_address": address,
            "disable_node_updaters": True,
            "disable_launch_config_check": True,
            "use_node_id_as_ip": True,
        },
        "head_node_type": aws["head_node_type"],
        "available_node_types": {
            name: _scaled_down(node_type) for name, node_type in aws["available_node_types"].items()
        },
        "file_mounts": {},
        "cluster_synced_files": [],
        **{key: [] for key in REQUIRED_COMMAND_LISTS},
    }


def _scaled_down(node_type: dict[str, Any]) -> dict[str, Any]:
    """Return a node type of aws.yaml with few enough CPUs, memory and nodes for one machine."""
    resources = node_type["resources"]
    cpus = min(resources["CPU"], MAX_CPUS_OF_A_NODE)
    return {
        "resources": resources | {"CPU": cpus, "object_store_memory": OBJECT_STORE_BYTES},
        "node_config": {},
        "min_workers": 0,
        "max_workers": min(node_type.get("max_workers", 0), MAX_NODES_OF_A_TYPE),
    }


@contextmanager
def local_cluster(
    shared: Path, head_cpus: int = 0, idle_seconds: float = 30
) -> Iterator[dict[str, str]]:
    """Start the cluster, and yield the environment variables that lead `ray job submit` to it.

    `shared` is the folder that all nodes are said to share. A head with CPUs gets no workers.
    """
    with tempfile.TemporaryDirectory(prefix="tdsc-", dir=SHORT_TEMPORARY_FOLDER) as folder:
        home = Path(folder)
        port, jobs_port = _free_port(), _free_port()
        authentication = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        client_variables = LOOPBACK_VARIABLES | authentication
        command = _start_head_command(home, port, jobs_port, head_cpus)
        _prepare_home(home)
        environment = _head_environment(home, shared) | client_variables
        if not head_cpus:
            config = autoscaling_config(f"127.0.0.1:{port}", idle_seconds)
            (home / "autoscaling.yaml").write_text(yaml.safe_dump(config))
            command.append(f"--autoscaling-config={home}/autoscaling.yaml")
            environment |= AUTOSCALER_VARIABLES
        with (home / "log").open("w") as log:
            head = subprocess.Popen(
                command, env=environment, stdout=log, stderr=log, start_new_session=True
            )
        try:
            _wait_until_started(head, home / "log")
            yield client_variables | {
                "RAY_API_SERVER_ADDRESS": f"http://127.0.0.1:{jobs_port}",
                "RAY_ADDRESS": f"127.0.0.1:{port}",
                "TDSC_SHARED_PATHS": str(shared),
            }
        finally:
            if head.poll() is not None:
                print((home / "log").read_text(), "Ray has ended by itself.", file=sys.stderr)
            _kill_cluster_processes(head)


def _start_head_command(home: Path, port: int, jobs_port: int, cpus: int) -> list[str]:
    """Return the `ray start` command for a head node on loopback, with its files under `home`."""
    return [
        str(Path(sys.executable).with_name("ray")),
        "start",
        "--head",
        "--block",
        f"--port={port}",
        f"--dashboard-port={jobs_port}",
        f"--temp-dir={home}/ray",
        "--node-ip-address=127.0.0.1",
        "--dashboard-host=127.0.0.1",
        "--dashboard-agent-listen-port=0",
        "--min-worker-port=0",
        "--max-worker-port=0",
        f"--num-cpus={cpus}",
        "--num-gpus=0",
        f"--object-store-memory={OBJECT_STORE_BYTES}",
    ]


def _prepare_home(home: Path) -> None:
    """Make a folder the cluster's home, with links to the user's AWS settings and caches."""
    # Without this file in its home, Ray asks cloud metadata servers which cloud this is.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    for name in (".aws", ".cache"):
        (home / name).symlink_to(Path.home() / name)


def _head_environment(home: Path, shared: Path) -> dict[str, str]:
    """Return this process's environment, without its Ray variables and with `home` as the home."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    return inherited | {
        "HOME": str(home),
        "RAY_TMPDIR": str(home),
        "TMPDIR": str(home),  # the job server has sockets there too
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONUSERBASE": site.getuserbase(),
        "AWS_EC2_METADATA_DISABLED": "true",
        "TDSC_SHARED_PATHS": str(shared),
    }


def _free_port() -> int:
    """Return a port on loopback that nothing listens on now."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _wait_until_started(head: subprocess.Popen, log: Path) -> None:
    """Wait until the log says that Ray has started. Fail if the head ends or takes too long."""
    deadline = time.monotonic() + SECONDS_TO_START
    while "Ray runtime started" not in log.read_text():
        if head.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"Ray did not start:\n{log.read_text()}")
        time.sleep(0.2)


def _kill_cluster_processes(head: subprocess.Popen) -> None:
    """Kill the head and all that it started. `ray stop` would end every Ray on the machine."""
    family = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, ProcessLookupError):
            if os.getsid(process.pid) == head.pid:  # orphans too
                family |= {process, *process.children(recursive=True)}
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    head.wait()


def main() -> None:
    """Run the cluster until Ctrl-C, with its variables in a script that other shells can source."""
    argparse.ArgumentParser(description=__doc__).parse_args()
    shared = HERE.parent / "build" / "cluster"
    shared.mkdir(parents=True, exist_ok=True)
    for stop_signal in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(stop_signal, signal.default_int_handler)
    with suppress(KeyboardInterrupt), local_cluster(shared) as variables:
        lines = (f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())
        script = shared / "env"
        script.unlink(missing_ok=True)
        script.touch(mode=0o600)  # it holds the token
        script.write_text("".join(lines))
        print(f"The cluster is up until Ctrl-C. In another shell: source {script}", flush=True)
        try:
            os.wait()
        finally:
            script.unlink()
        sys.exit(1)  # the head has ended by itself


if __name__ == "__main__":
    main()
