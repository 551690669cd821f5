"""The device of a worker, and the share of a GPU that Ray can place."""

import os

import ray

from tdsc.config.training import ResourcesConfig
from tdsc.engines import has_cluster
from tdsc.errors import InputError


def own_device() -> str:
    """Ray shows a worker only its own GPU. A CPU in its place would cost a GPU's price."""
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
    """A cluster's GPUs are Ray's to give. On its own machine, the driver may use one."""
    import torch

    is_free = not has_cluster() and resources.gpus_per_member != 0 and torch.cuda.is_available()
    return "cuda" if is_free else "cpu"


def describe_worker(device: str) -> str:
    name = "the CPU"
    if device == "cuda":
        import torch

        name = f"GPU {ray.get_gpu_ids()[0]} ({torch.cuda.get_device_name()})"
    return f"process {os.getpid()} of {ray.util.get_node_ip_address()}, on {name}"


def whole_share(gpus: float) -> float:
    """The least share of a card, from `gpus` up, that leaves none of it over.

    No worker spans two cards, yet Ray's autoscaler adds shares up: two cards seem to hold three
    workers of 0.6. With such a share, the sum tells the truth. Ray counts in ten-thousandths.
    """
    return 10_000 // int(1 / gpus + 1e-9) / 10_000
