"""Trains members side by side as Ray Train workers, and has a teacher label posts in Ray tasks.

Members share no gradients, so there is no process group and no `ray.train.report`, which is a
barrier. Each member keeps its own checkpoint, and a worker that restarts resumes from it.
"""

import json
import logging
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any
from uuid import uuid4

import ray
import ray.train
import torch
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

from tdsc.bundle.save_and_load import load_featuriser
from tdsc.config.training import ResourcesConfig
from tdsc.engines.on_ray.autoscaler import Resources, can_grow
from tdsc.engines.on_ray.capacity import grant_workers, impossible_request, live_nodes
from tdsc.engines.on_ray.cluster import ray_cluster, unpack_on_every_node
from tdsc.engines.on_ray.devices import describe_worker, rounded_gpu_share, worker_device
from tdsc.engines.on_ray.worker_errors import unwrapping_worker_errors
from tdsc.storage import storage_path
from tdsc.training.checkpoint import Checkpoint
from tdsc.training.data import TrainingData
from tdsc.training.distillation import Shard, label_shard
from tdsc.training.member import MemberTraining
from tdsc.training.trials import Trial

MAX_RESTARTS = 3
"""How often the group of training workers is restarted after a failure."""

MAX_LABELLING_WORKERS = 16


def train_on_ray(trials: list[Trial]) -> None:
    """Train every network of every trial's ensemble, all on one group of Ray Train workers.

    A trial is one combination of the values in the config's grid.
    """
    config = trials[0].training_data.config
    members = len(trials) * config.training.members
    has_encoder = any(trial.training_data.featuriser.tokeniser for trial in trials)
    # Ray Train's own folder stays empty, as no worker reports to it.
    with (
        ray_cluster(),
        unwrapping_worker_errors(),
        tempfile.TemporaryDirectory(prefix="tdsc-") as unused,
    ):
        logging.getLogger("ray.train").setLevel(logging.ERROR)
        threads = config.training.threads
        if not can_grow():
            cpus_of_largest_node = int(max(node.get("CPU", 0) for node in live_nodes()))
            threads = max(min(threads, cpus_of_largest_node), 1)
        workers, need = _request_workers(config.resources, members, threads, has_encoder)
        unpack_on_every_node()
        DataParallelTrainer(
            _train_members,
            train_loop_config={
                "training_data": ray.put([trial.training_data for trial in trials]),
                "folders": [str(trial.folder) for trial in trials],
                "threads": threads,
            },
            scaling_config=ray.train.ScalingConfig(
                num_workers=workers, use_gpu="GPU" in need, resources_per_worker=need
            ),
            run_config=ray.train.RunConfig(
                name=f"ray-{uuid4().hex}",
                storage_path=unused,
                failure_config=ray.train.FailureConfig(max_failures=MAX_RESTARTS),
            ),
        ).fit()


def label_on_ray(shards: list[Shard], resources: ResourcesConfig) -> Iterator[None]:
    """Have a teacher model label shards of posts in Ray tasks, and yield as each one is done.

    A worker lives on between shards, and so loads the teacher only once.
    """
    with ray_cluster(), unwrapping_worker_errors():
        has_encoder = bool(load_featuriser(shards[0].teacher).tokeniser)
        workers, need = _request_workers(
            resources, min(len(shards), MAX_LABELLING_WORKERS), 1, has_encoder
        )
        unpack_on_every_node()
        as_task = ray.remote(num_cpus=need.get("CPU", 0), num_gpus=need.get("GPU", 0), max_calls=0)
        label = as_task(_label_shard)
        logged_workers: set[str] = set()
        waiting = shards[workers:]
        running = [label.remote(shard) for shard in shards[:workers]]
        while running:
            [done], running = ray.wait(running)
            worker = ray.get(done)
            if worker not in logged_workers:
                logged_workers.add(worker)
                logging.getLogger(__name__).warning("Labelling in %s", worker)
            yield
            if waiting:
                running.append(label.remote(waiting.pop(0)))


def _label_shard(shard: Shard) -> str:
    """Have the teacher model label a shard of posts, and describe this worker for the log."""
    torch.set_num_threads(1)
    device = worker_device()
    label_shard(shard, device)
    return describe_worker(device)


def _request_workers(
    resources: ResourcesConfig, members: int, threads: int, has_encoder: bool
) -> tuple[int, Resources]:
    """Ask the cluster for a worker per network, and return how many it grants and what each gets.

    `members` is the number of networks, and those that get no worker wait their turn. Unless the
    config chooses the device, a pretrained encoder gets a GPU if the cluster can give one. A
    smaller network gains too little to pay for a GPU node, and takes one only if there are no CPUs.
    """
    gpus = resources.gpus_per_member
    on_gpu: Resources = {"GPU": rounded_gpu_share(gpus or 1)}
    on_cpu: Resources = {"CPU": threads}
    if gpus is None:
        preferences = [on_gpu, on_cpu] if has_encoder else [on_cpu, on_gpu]
    else:
        preferences = [on_gpu if gpus else on_cpu]
    wanted = min(members, resources.workers or members)
    for need in preferences:
        workers = grant_workers(partial(_needs_of_workers, need), 1, wanted)
        if workers:
            return workers, need
    if gpus:
        raise impossible_request(
            f"{gpus:g} GPU a member", "Set resources.gpus_per_member=0, or add GPUs"
        )
    raise impossible_request(f"{threads} CPUs a member", "Lower training.threads, or add CPUs")


def _needs_of_workers(need: Resources, count: int) -> list[Resources]:
    """Return one worker's resources `count` times over, as a request for that many workers."""
    return [need] * count


def _train_members(task: dict[str, Any]) -> None:
    """Train this worker's part of the ensembles' networks in turn: of W workers, every W-th."""
    data_of_trials: list[TrainingData] = ray.get(task["training_data"])
    context = ray.train.get_context()
    # A fixed number of threads gives the same weights on any number of workers.
    torch.set_num_threads(task["threads"])
    # The optimiser's moments for unseen words decay to denormal floats, which a CPU is slow on.
    torch.set_flush_denormal(True)
    device = worker_device()
    members = [
        (training_data, storage_path(folder), member)
        for training_data, folder in zip(data_of_trials, task["folders"], strict=True)
        for member in range(training_data.config.training.members)
    ]
    share = members[context.get_world_rank() :: context.get_world_size()]
    for training_data, folder, member in share:
        Checkpoint(folder, member).worker.write(json.dumps(describe_worker(device)).encode())
        MemberTraining(training_data, member, folder, device).run()
