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
from tdsc.training.member import Course, MemberTraining

RESTARTS = 3


def train_on_ray(course: Course, folder: Path) -> None:
    """One worker a GPU or, with no GPUs, a CPU. Members beyond the workers wait their turn."""
    with ray_cluster():
        logging.getLogger("ray.train").setLevel(logging.ERROR)
        resources = ray.cluster_resources()
        use_gpu = resources.get("GPU", 0) >= 1
        slots = int(resources.get("GPU" if use_gpu else "CPU", 0))
        DataParallelTrainer(
            _train_members,
            train_loop_config={"course": ray.put(course), "folder": str(folder)},
            scaling_config=ray.train.ScalingConfig(
                num_workers=max(min(course.config.training.members, slots), 1), use_gpu=use_gpu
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
    # One thread gives the same weights on any number of workers.
    torch.set_num_threads(1)
    device = "cuda" if ray.get_gpu_ids() and torch.cuda.is_available() else "cpu"
    members = range(course.config.training.members)
    for member in members[context.get_world_rank() :: context.get_world_size()]:
        MemberTraining(course, member, Path(task["folder"]), device).run()
