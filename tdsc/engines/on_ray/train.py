"""Trains members side by side as Ray Train workers.

Members share no gradients, so there is no process group and no `ray.train.report`, which is a
barrier. Each member keeps its own checkpoint, and a worker that restarts resumes from it.
"""

import json
import logging
import tempfile
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

import ray
import ray.train
import torch
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

from tdsc.bundle.folder import load_featuriser
from tdsc.config.training import ResourcesConfig
from tdsc.engines.on_ray.autoscaler import Resources, can_grow
from tdsc.engines.on_ray.capacity import grant, live_nodes, never_met
from tdsc.engines.on_ray.cluster import plain_errors, ray_cluster, unpack_on_every_node
from tdsc.engines.on_ray.devices import describe_worker, own_device, whole_share
from tdsc.storage import storage_path
from tdsc.training.checkpoint import Checkpoint
from tdsc.training.data import TrainingData
from tdsc.training.distillation import Shard, label_shard
from tdsc.training.member import MemberTraining
from tdsc.training.trials import Trial

RESTARTS = 3
MOST_LABELLERS_UNASKED = 16


def train_on_ray(trials: list[Trial]) -> None:
    """The members of all trials share one group of workers."""
    config = trials[0].training_data.config
    members = len(trials) * config.training.members
    has_encoder = any(trial.training_data.featuriser.tokeniser for trial in trials)
    # Ray Train's own folder stays empty, as no worker reports to it.
    with ray_cluster(), plain_errors(), tempfile.TemporaryDirectory(prefix="tdsc-") as unused:
        logging.getLogger("ray.train").setLevel(logging.ERROR)
        threads = config.training.threads
        if not can_grow():
            threads = max(min(threads, int(max(node.get("CPU", 0) for node in live_nodes()))), 1)
        workers, need = _workers(config.resources, members, threads, has_encoder)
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
                failure_config=ray.train.FailureConfig(max_failures=RESTARTS),
            ),
        ).fit()


def label_on_ray(shards: list[Shard], resources: ResourcesConfig) -> Iterator[None]:
    """Yields as each shard is done. A worker lives on between shards, and keeps the teacher."""
    with ray_cluster(), plain_errors():
        has_encoder = bool(load_featuriser(shards[0].teacher).tokeniser)
        workers, need = _workers(
            resources, min(len(shards), MOST_LABELLERS_UNASKED), 1, has_encoder
        )
        unpack_on_every_node()
        label = ray.remote(num_cpus=need.get("CPU", 0), num_gpus=need.get("GPU", 0), max_calls=0)(
            _label_shard
        )
        waiting, told = shards[workers:], set()
        running = [label.remote(shard) for shard in shards[:workers]]
        while running:
            [done], running = ray.wait(running)
            if (worker := ray.get(done)) not in told:
                told.add(worker)
                logging.getLogger(__name__).warning("Labelling in %s", worker)
            yield
            if waiting:
                running.append(label.remote(waiting.pop(0)))


def _label_shard(shard: Shard) -> str:
    torch.set_num_threads(1)
    label_shard(shard, device := own_device())
    return describe_worker(device)


def _workers(
    resources: ResourcesConfig, members: int, threads: int, has_encoder: bool
) -> tuple[int, Resources]:
    """By default an encoder has a GPU if the cluster can give one. Other members wait their turn.

    A smaller network gains too little to pay for a GPU node, and takes one only for want of CPUs.
    """
    gpus = resources.gpus_per_member
    on_gpu: Resources = {"GPU": whole_share(gpus or 1)}
    on_cpu: Resources = {"CPU": threads}
    either = [on_gpu, on_cpu] if has_encoder else [on_cpu, on_gpu]
    for need in either if gpus is None else [on_gpu if gpus else on_cpu]:
        wanted = min(members, resources.workers or members)
        if workers := grant([need].__mul__, 1, wanted):
            return workers, need
    if gpus:
        raise never_met(f"{gpus:g} GPU a member", "Set resources.gpus_per_member=0, or add GPUs")
    raise never_met(f"{threads} CPUs a member", "Lower training.threads, or add CPUs")


def _train_members(task: dict[str, Any]) -> None:
    of_trials: list[TrainingData] = ray.get(task["training_data"])
    context = ray.train.get_context()
    # A fixed number of threads gives the same weights on any number of workers.
    torch.set_num_threads(task["threads"])
    # The optimiser's moments for unseen words decay to denormal floats, which a CPU is slow on.
    torch.set_flush_denormal(True)
    device = own_device()
    members = [
        (training_data, storage_path(folder), member)
        for training_data, folder in zip(of_trials, task["folders"], strict=True)
        for member in range(training_data.config.training.members)
    ]
    for training_data, folder, member in members[
        context.get_world_rank() :: context.get_world_size()
    ]:
        Checkpoint(folder, member).worker.write(json.dumps(describe_worker(device)).encode())
        MemberTraining(training_data, member, folder, device).run()
