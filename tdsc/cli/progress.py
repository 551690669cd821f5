"""Progress on standard error: a bar in a terminal, and plain lines in a log."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import ceil
from threading import Event, Thread
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import Progress

from tdsc.cli.terminal import note
from tdsc.storage import File, StoragePath

if TYPE_CHECKING:
    from tdsc.readers.counts import ReadCounts
    from tdsc.readers.sources import Source
    from tdsc.scoring.run import Engine
    from tdsc.scoring.stored_posts import StoredPosts
    from tdsc.store.layout import Store
    from tdsc.store.staging import Staged
    from tdsc.training.trials import Trial

SECONDS_BETWEEN_LINES = 15

Advance = Callable[[float, str], None]


@contextmanager
def progress_bar(first_words: str) -> Iterator[Advance]:
    """Gives a function that takes the share done and the words to show."""
    if sys.stderr.isatty():
        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(first_words, total=None)
            yield lambda done, words: bar.update(task, total=1, completed=done, description=words)
        return
    note(first_words)
    next_line = 0.0

    def log(done: float, words: str) -> None:
        nonlocal next_line
        if time.monotonic() >= next_line or done >= 1:
            next_line = time.monotonic() + SECONDS_BETWEEN_LINES
            note(f"[{'#' * int(20 * done):<20}] {done:4.0%} {words}")

    yield log


@contextmanager
def watch_members(trials: "Sequence[Trial]") -> Iterator[None]:
    """Prints each epoch when its checkpoint appears, and the steps of a long one as it goes."""
    from tdsc.training.checkpoint import Progress as Steps

    config = trials[0].training_data.config
    members = [
        (f"trial {number}  " * bool(trial.settings) + f"member {member}", trial, checkpoint)
        for number, trial in enumerate(trials, 1)
        for member, checkpoint in enumerate(trial.checkpoints)
    ]
    shown = {who: len(checkpoint.history()) for who, _, checkpoint in members}
    total = sum(len(trial.training_data.stages) for _, trial, _ in members)
    note(f"Training {config.model.name} on Ray Train, members: {config.training.members}")
    for number, trial in enumerate(trials, 1):
        if trial.settings:
            note(f"Trial {number}: {trial.name}")
    if done := sum(shown.values()):
        note(f"Resuming: {done} of {total} epochs are done")

    def files() -> list[File]:
        return [file for trial in trials for file in trial.folder.files()]

    finished, seen = Event(), {file for file in files() if file.path.name.endswith("json")}

    def look() -> None:
        changed = {file.path: file for file in files() if file not in seen}
        for who, trial, checkpoint in members:
            epochs = trial.training_data.config.training.epochs
            if file := changed.get(checkpoint.worker):
                note(f"      {who} trains in {json.loads(file.path.read())}")
                seen.add(file)
            if file := changed.get(checkpoint.progress):
                epoch, step, steps, loss, left = Steps(*json.loads(file.path.read()))
                seen.add(file)
                note(
                    f"      {who}  epoch {epoch}/{epochs}  step "
                    f"{step:,}/{steps:,}  loss {loss:.3f}  about {ceil(left / 60):,} min left"
                )
            if file := changed.get(checkpoint.path):
                for number, stage, loss, f1 in checkpoint.history()[shown[who] :]:
                    shown[who] += 1
                    which = "SVM" if stage == "svm" else f"epoch {number}/{epochs}"
                    dev = "" if f1 is None else f"  dev macro-F1 {f1:.3f}"
                    note(
                        f"{sum(shown.values()) / total:4.0%}  {who}  {which}  loss {loss:.3f}"
                        + ("  passages only" if stage == "passages" else dev)
                    )
                seen.add(file)

    def watch() -> None:
        last_look = False
        while not last_look:
            last_look = finished.wait(1)
            with suppress(OSError):  # a checkpoint that is being replaced is read next time
                look()

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except (KeyboardInterrupt, SystemExit):  # Ray Train turns Ctrl-C into an exit
        note("Stopped. The same command resumes from the last checkpoint.")
        raise
    finally:
        finished.set()
        watcher.join()


LONG_RUN_SECONDS, SECONDS_TO_MEASURE = 600, 90


class Forecast:
    """The pace is measured from the first chunk on, as starting the workers is no part of it."""

    def __init__(self, suggest_fast: bool) -> None:
        self.suggest_fast, self.is_told = suggest_fast, False
        self.first: tuple[float, float] | None = None

    def once_long(self, done: float, now: float) -> str | None:
        """The words, the first time that the share `done` at the second `now` shows a long run."""
        first_done, first_time = self.first = self.first or (done, now)
        if self.is_told or now - first_time < SECONDS_TO_MEASURE or done <= first_done:
            return None
        seconds_left = (1 - done) * (now - first_time) / (done - first_done)
        if seconds_left < LONG_RUN_SECONDS:
            return None
        self.is_told = True
        minutes = seconds_left / 60
        left = f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:,.0f} hours"
        words = f"At this pace, about {left} are left."
        if self.suggest_fast:
            words += " For a new store, --model fast is many times quicker, and less accurate."
        return words


class WithProgress:
    """An engine that shows how far its scoring is."""

    def __init__(self, engine: "Engine") -> None:
        self._engine = engine

    def score(
        self,
        sources: "Sequence[Source | StoredPosts]",
        store: "Store",
        earlier_chunks: Sequence[StoragePath],
    ) -> "Iterator[tuple[ReadCounts, Staged]]":
        size, done, posts = max(sum(source.size for source in sources), 1), 0.0, 0
        forecast = Forecast(suggest_fast=store.settings.model in ("default", "accurate"))
        with progress_bar("Starting to score") as advance:
            for counts, staged in self._engine.score(sources, store, earlier_chunks):
                done, posts = done + counts.bytes_read, posts + counts.posts_read
                advance(done / size, f"{posts:,} posts")
                if words := forecast.once_long(done / size, time.monotonic()):
                    note(words)
                yield counts, staged

    def map(self, function: Callable[[Any], Any], items: list[Any]) -> Iterable[Any]:
        return self._engine.map(function, items)
