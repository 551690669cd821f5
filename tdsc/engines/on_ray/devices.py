"""Picks the CPU or a GPU for a worker and for the driver, and rounds a worker's share of a GPU."""

import os

import ray

from tdsc.config.training import ResourcesConfig
from tdsc.engines.choice import has_cluster
from tdsc.errors import InputError

_RAY_UNITS_PER_GPU = 10_000
"""Ray counts resources in ten-thousandths."""


def worker_device() -> str:
    """Return this worker's device: "cuda" if Ray granted it a GPU, and else "cpu".

    Ray shows a worker only its own GPU, so the name needs no index. Fail if torch cannot use that
    GPU, so that a paid GPU node never runs on its CPU. TDSC_DECLARED_GPUS=1 allows it, for a test
    cluster whose GPUs are only declared.
    """
    import torch

    if not ray.get_gpu_ids() or os.environ.get("TDSC_DECLARED_GPUS") == "1":
        return "cpu"
    if torch.cuda.is_available():
        return "cuda"
    remedy = (
        "finds none. Check NVIDIA's driver there, and that the container is started with the GPU"
        if torch.version.cuda
        else "was built without CUDA. Install a build that has it"
    )
    raise InputError(
        f"A worker on {ray.util.get_node_ip_address()} was given a GPU, but its torch "
        f"{torch.__version__} {remedy}. To use CPUs, set resources.gpus_per_member=0 for training, "
        "or gpu_workers to 0 for scoring."
    )


def drivers_device(resources: ResourcesConfig) -> str:
    """Return the device for work that the driver process does itself.

    That is "cuda" if this machine has a GPU, the config allows one, and no cluster is given. On a
    cluster, only Ray hands out GPUs.
    """
    import torch

    is_free = not has_cluster() and resources.gpus_per_member != 0 and torch.cuda.is_available()
    return "cuda" if is_free else "cpu"


def describe_worker(device: str) -> str:
    """Return this worker's process, node and device in words, for the log."""
    name = "the CPU"
    if device == "cuda":
        import torch

        name = f"GPU {ray.get_gpu_ids()[0]} ({torch.cuda.get_device_name()})"
    return f"process {os.getpid()} of {ray.util.get_node_ip_address()}, on {name}"


def rounded_gpu_share(gpus: float) -> float:
    """Round a share of a GPU up to one that divides a card: 0.4 becomes 0.5, and 0.6 becomes 1.

    No worker spans two cards, yet Ray's autoscaler adds shares up, so that two cards seem to hold
    three workers of 0.6. With a rounded share, the sum is right.
    """
    workers_per_card = int(1 / gpus + 1e-9)
    return _RAY_UNITS_PER_GPU // workers_per_card / _RAY_UNITS_PER_GPU
