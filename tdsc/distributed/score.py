"""Scores posts as a streaming Ray Data pipeline.

    files ─ read (tasks) ─▶ chunks ─ score, stage (actors) ─▶ tallies ─▶ driver
    staged days ─ merge, aggregate (tasks) ─▶ counts ─▶ driver

Finding and scoring mentions share one pool, and each process asks for half a CPU: two pools, or
whole CPUs, leave no room for the reader on a small machine and stall for ever.
"""

import json
import logging
import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import ray
import ray.data

from tdsc.distributed.cluster import ray_cluster
from tdsc.errors import InputError
from tdsc.posts.chunks import read_chunks
from tdsc.posts.sources import Source
from tdsc.posts.tally import Tally
from tdsc.records import Post
from tdsc.store.layout import Store
from tdsc.store.merge import Outcome
from tdsc.store.staging import Staged
from tdsc.store.update import Update

if TYPE_CHECKING:
    from tdsc.scoring.scorer import Scorer

BYTES_WORTH_A_WORKER = 500_000
SCORERS_FED_BY_A_READER = 8
TASKS_OF_A_READER = 16
RESTARTS = 3

_POST = pa.struct(
    {
        "post_id": pa.string(),
        "created_at": pa.timestamp("us", tz="UTC"),
        "day": pa.string(),
        "author": pa.string(),
        "text": pa.string(),
        "is_retweet": pa.bool_(),
        "kept": pa.list_(pa.string()),
        "edit_ids": pa.list_(pa.string()),
    }
)
_CHUNK = pa.schema({"posts": pa.list_(_POST), "files": pa.list_(pa.string()), "tally": pa.string()})


def fill_days_on_ray(
    sources: list[Source], update: Update, workers: int | None, on_progress: Callable[[Tally], None]
) -> tuple[Tally, dict[str, Outcome]]:
    with ray_cluster():
        tally, pipeline = Tally(), _pipeline(sources, update.writer.store, workers)
        try:
            for batch in pipeline.iter_batches(batch_size=None, batch_format="pyarrow"):
                for row in batch.to_pylist():
                    tally.add(Tally.model_validate_json(row["tally"]))
                    update.add(Staged(*json.loads(row["staged"])))
                on_progress(tally)
            return tally, update.merge(tally.set_aside, _map_on_ray)
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, InputError | OSError):
                raise error.cause from error
            raise


def _map_on_ray(function: Callable[[Any], Any], items: list[Any]) -> list[Any]:
    call, shared = ray.remote(lambda function, item: function(item)), ray.put(function)
    return ray.get([call.remote(shared, item) for item in items])


def _pipeline(sources: list[Source], store: Store, workers: int | None) -> ray.data.Dataset:
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    # These arguments are the only bound on retries: without them a crashing worker loops for ever.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.raise_original_map_exception = True
    context.target_max_block_size = 64 * 2**10  # below a chunk's size, so each goes out at once
    cpus = max(int(ray.cluster_resources().get("CPU", 0)), 1)
    size = sum(source.file.size for source in sources)
    scorers = min(cpus, workers or 1 + size // BYTES_WORTH_A_WORKER)
    readers = 1 + scorers // SCORERS_FED_BY_A_READER
    return (
        ray.data.from_items(
            [{"id": index} for index in range(len(sources))],
            override_num_blocks=min(len(sources), readers * TASKS_OF_A_READER),
        )
        .map_batches(
            _read,
            fn_args=[sources],
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.TaskPoolStrategy(size=readers),
            num_cpus=0.5,
            max_retries=RESTARTS,
        )
        .map_batches(
            _Score,
            fn_constructor_args=[store],
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(size=scorers),
            num_cpus=0.5,
            max_restarts=RESTARTS,
            max_task_retries=RESTARTS,
        )
    )


def _read(batch: pa.Table, sources: list[Source]) -> Iterator[pa.Table]:
    for chunk in read_chunks(sources[index] for index in batch["id"].to_pylist()):
        yield pa.table(
            [[chunk.posts], [chunk.files], [chunk.tally.model_dump_json()]], schema=_CHUNK
        )


class _Score:
    def __init__(self, store: Store) -> None:
        self.store = store

    @cached_property
    def scorer(self) -> "Scorer":
        """Loaded in a task, whose errors reach the driver as they are. Only this needs torch."""
        import torch

        from tdsc.scoring.scorer import Scorer

        torch.set_num_threads(1)
        return Scorer(self.store)

    def __call__(self, chunks: pa.Table) -> pa.Table:
        staged = [
            self.scorer.score([Post(**post) for post in chunk["posts"]], chunk["files"])
            for chunk in chunks.to_pylist()
        ]
        return pa.table({"tally": chunks["tally"], "staged": list(map(json.dumps, staged))})
