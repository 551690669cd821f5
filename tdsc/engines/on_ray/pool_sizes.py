"""Decides how many workers a scoring run gets, from its input, its config and the cluster."""

from typing import NamedTuple

from tdsc.config.scoring import EngineConfig
from tdsc.engines.on_ray.autoscaler import Resources, can_grow
from tdsc.engines.on_ray.capacity import grant_workers, impossible_request, live_nodes
from tdsc.engines.on_ray.devices import rounded_gpu_share

# Unless `workers` is set, a run gets a worker for each so many bytes of input, up to a maximum. It
# takes more input to be worth a worker on a cluster that may have to start a node for it.
BYTES_PER_WORKER_IF_FIXED = 500_000
BYTES_PER_WORKER_IF_AUTOSCALED = 5_000_000
DEFAULT_MAX_WORKERS = 256

WORKERS_PER_READER = 8

SMALL_CLUSTER_CPUS = 4
"""On a fixed cluster with no more CPUs than this, each reader and worker asks for half a CPU."""


class Pools(NamedTuple):
    """The numbers of a run's CPU `workers` and `gpu_workers`, and what each asks of Ray.

    Each reader and each CPU worker asks for `cpus`. Each GPU worker asks for `gpus` and no CPU.
    """

    workers: int
    gpu_workers: int
    cpus: float
    gpus: float = 0

    @property
    def readers(self) -> int:
        """The number of tasks that read files at a time, to feed the workers."""
        return 1 + self.workers // WORKERS_PER_READER

    @property
    def totals(self) -> dict[str, float]:
        """The CPUs and GPUs that all readers and workers take together."""
        return {
            "cpu": (self.workers + self.readers) * self.cpus,
            "gpu": self.gpu_workers * self.gpus,
        }


def size_pools(bounds: EngineConfig, input_bytes: int) -> Pools:
    """Decide how many CPU and GPU workers a scoring run gets, from its input's size and config.

    The pools are the largest useful ones that fit the cluster together, so that none starves
    another. This waits for any nodes that must be started, and fails if the config's minimum cannot
    be met.
    """
    grows = can_grow()
    cluster_cpus = int(sum(node.get("CPU", 0) for node in live_nodes()))
    bytes_per_worker = BYTES_PER_WORKER_IF_AUTOSCALED if grows else BYTES_PER_WORKER_IF_FIXED
    by_size = min(1 + input_bytes // bytes_per_worker, DEFAULT_MAX_WORKERS)
    wanted = bounds.workers or max(by_size, bounds.min_workers)
    if not grows:
        wanted = min(wanted, cluster_cpus)
    # A reader idles much of the time, and a small cluster has no whole CPU to spare for it.
    cpus = 0.5 if not grows and cluster_cpus <= SMALL_CLUSTER_CPUS else 1.0
    gpus = rounded_gpu_share(bounds.gpus_per_worker)
    gpu_workers = _grant_gpu_workers(bounds, gpus) if bounds.gpu_workers else 0
    workers = _grant_cpu_workers(bounds.min_workers, wanted, cpus)
    return Pools(workers, gpu_workers, cpus, gpus)


def _grant_gpu_workers(bounds: EngineConfig, gpus: float) -> int:
    """Return how many workers with `gpus` each the cluster can hold. Fail if too few."""

    def needs(count: int) -> list[Resources]:
        return [{"GPU": gpus}] * count

    granted = grant_workers(needs, bounds.min_gpu_workers, bounds.gpu_workers)
    if granted is not None:
        return granted
    if bounds.min_gpu_workers == 1:
        raise impossible_request("a worker with a GPU", "Set gpu_workers to 0, or add GPUs")
    request = f"{bounds.min_gpu_workers} workers with {bounds.gpus_per_worker:g} GPU each"
    raise impossible_request(request, "Lower min_gpu_workers, set gpu_workers to 0, or add GPUs")


def _grant_cpu_workers(at_least: int, wanted: int, cpus: float) -> int:
    """Return how many CPU workers the cluster can hold, beside the tasks that read their input.

    It is at most `wanted`. Fail if it is under `at_least`.
    """

    def needs(count: int) -> list[Resources]:
        readers = Pools(count, 0, cpus).readers
        return [{"CPU": cpus}] * (count + readers)

    granted = grant_workers(needs, at_least, wanted)
    if granted is not None:
        return granted
    request = f"{at_least} CPU workers and their readers"
    raise impossible_request(request, "Lower min_workers, or add CPUs")
