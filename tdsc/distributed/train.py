"""Trains members side by side as Ray Train workers.

Members share no gradients, so there is no process group and no `ray.train.report`, which is a
barrier. Each member keeps its own checkpoint, and a worker that restarts resumes from it.
"""

import logging
from pathlib import Path
from typing import Any
from uuid import uuid4

import ray
import ray.train
import torch
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

from tdsc.distributed.cluster import ray_cluster
from tdsc.training.course import Course
from tdsc.training.member import MemberTraining

RESTARTS = 3


def train_on_ray(course: Course, folder: Path) -> None:
    """A worker has a GPU or, with none, a CPU a thread. Other members wait their turn."""
    with ray_cluster():
        logging.getLogger("ray.train").setLevel(logging.ERROR)
        settings = course.config.training
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        use_gpu = any(node.get("GPU", 0) >= 1 for node in nodes)
        threads = max(min(settings.threads, int(max(node.get("CPU", 0) for node in nodes))), 1)
        resource, amount = ("GPU", 1) if use_gpu else ("CPU", threads)
        slots = sum(node.get(resource, 0) // amount for node in nodes)
        DataParallelTrainer(
            _train_members,
            train_loop_config={
                "course": ray.put(course),
                "folder": str(folder),
                "threads": threads,
            },
            scaling_config=ray.train.ScalingConfig(
                num_workers=max(min(settings.members, int(slots)), 1),
                use_gpu=use_gpu,
                resources_per_worker={resource: amount},
            ),
            run_config=ray.train.RunConfig(
                name=f"ray-{uuid4().hex}",
                storage_path=str(folder),
                failure_config=ray.train.FailureConfig(max_failures=RESTARTS),
            ),
        ).fit()


def _train_members(task: dict[str, Any]) -> None:
    course: Course = ray.get(task["course"])
    context = ray.train.get_context()
    # A fixed number of threads gives the same weights on any number of workers.
    torch.set_num_threads(task["threads"])
    # The optimiser's moments for unseen words decay to denormal floats, which a CPU is slow on.
    torch.set_flush_denormal(True)
    device = "cuda" if ray.get_gpu_ids() and torch.cuda.is_available() else "cpu"
    members = range(course.config.training.members)
    for member in members[context.get_world_rank() :: context.get_world_size()]:
        MemberTraining(course, member, Path(task["folder"]), device).run()
