"""The start of `score` and `rescore`: gathering their settings, and starting an engine."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from typer import Context

from tdsc.cli.scoring_progress import EngineWithProgress
from tdsc.cli.terminal import native_messages_hidden
from tdsc.files import local_path
from tdsc.storage import StoragePath

if TYPE_CHECKING:
    from tdsc.scoring.preflight import Plan


def given_settings(context: Context) -> dict[str, Any]:
    """Return the keys of `ScoreConfig` that the user set, in --config or by an option.

    An option sets the key that has its parameter's name, and overrides the file.
    """
    from tdsc.config.loading import load_score_settings

    config = context.params["config"]
    return load_score_settings(local_path(config) if config else None, context.params)


@contextmanager
def started_engine(
    plan: "Plan", old_store: StoragePath | None = None, stored_bytes: int = 0
) -> Iterator[EngineWithProgress]:
    """Start the local or the Ray engine, as the plan and its size ask, and yield it.

    For a rescore, `old_store` is the store that workers must be able to read as well, and
    `stored_bytes` is the size of the posts that they may take from it.
    """
    from tdsc.engines.choice import engine_for_scoring, needs_ray

    new_bytes = sum(source.unpacked_size for source in plan.unseen)
    input_bytes = max(new_bytes, stored_bytes)
    paths_for_workers = [plan.output, *plan.read_by_workers]
    if old_store is not None:
        paths_for_workers.append(old_store)
    quiet = native_messages_hidden() if needs_ray(plan.engine, input_bytes) else nullcontext()
    with quiet, engine_for_scoring(plan.engine, input_bytes, paths_for_workers) as engine:
        yield EngineWithProgress(engine)
