"""The progress lines of `tdsc train`, which come from the files that the members write."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import ceil
from threading import Event, Thread
from typing import TYPE_CHECKING

from tdsc.cli.terminal import note
from tdsc.storage import File

if TYPE_CHECKING:
    from tdsc.training.checkpoint import Checkpoint
    from tdsc.training.trials import Trial

SECONDS_BETWEEN_LOOKS = 1
INDENT = "      "
"""As wide as the percentage that starts an epoch's line, so that the members' names align."""


@contextmanager
def showing_training_progress(trials: "Sequence[Trial]") -> Iterator[None]:
    """Print each network's training progress from a background thread while the block runs.

    Each epoch is printed when its checkpoint appears, and the steps of a long one as it goes.
    """
    log = _TrainingLog(trials)
    log.print_start()
    finished = Event()

    def watch() -> None:
        """Print what is new every second, and once more when training has finished."""
        is_last_look = False
        while not is_last_look:
            is_last_look = finished.wait(SECONDS_BETWEEN_LOOKS)
            with suppress(OSError):  # a checkpoint that is being replaced is read next time
                log.print_news()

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


@dataclass
class _WatchedMember:
    """One network of an ensemble in training, and how much of its progress has been printed.

    `epochs_done` counts the epochs that were printed, or that were done before the run resumed.
    """

    name: str
    checkpoint: "Checkpoint"
    epochs: int
    epochs_done: int


class _TrainingLog:
    """A printer of training progress, which it reads from the files that each network writes.

    It remembers the files that it has seen, so that it prints nothing twice.
    """

    def __init__(self, trials: "Sequence[Trial]") -> None:
        self._trials = trials
        self._members: list[_WatchedMember] = []
        self._total_epochs = 0
        for trial_number, trial in enumerate(trials, 1):
            prefix = f"trial {trial_number}  " if trial.settings else ""
            epochs = trial.training_data.config.training.epochs
            for number, checkpoint in enumerate(trial.checkpoints):
                name = f"{prefix}member {number}"
                epochs_done = len(checkpoint.history())
                self._members.append(_WatchedMember(name, checkpoint, epochs, epochs_done))
                self._total_epochs += len(trial.training_data.stages)
        # The JSON files that exist already tell of an earlier run's workers and steps.
        self._seen = {file for file in self._list_files() if file.path.name.endswith("json")}

    def print_start(self) -> None:
        """Print what is trained, each trial of a grid, and how far a resumed run had come."""
        config = self._trials[0].training_data.config
        note(f"Training {config.model.name} on Ray Train, members: {config.training.members}")
        for number, trial in enumerate(self._trials, 1):
            if trial.settings:
                note(f"Trial {number}: {trial.name}")
        if self._epochs_done():
            note(f"Resuming: {self._epochs_done()} of {self._total_epochs} epochs are done")

    def print_news(self) -> None:
        """Print what is new since the last call: each network's worker, step and epochs done."""
        changed = {file.path: file for file in self._list_files() if file not in self._seen}
        for member in self._members:
            printers = (
                (member.checkpoint.worker, self._print_worker),
                (member.checkpoint.progress, self._print_step),
                (member.checkpoint.path, self._print_new_epochs),
            )
            for path, print_lines in printers:
                if path in changed:
                    print_lines(member)
                    self._seen.add(changed[path])

    def _print_worker(self, member: _WatchedMember) -> None:
        """Print in which process, and on which device, the member trains."""
        note(f"{INDENT}{member.name} trains in {json.loads(member.checkpoint.worker.read())}")

    def _print_step(self, member: _WatchedMember) -> None:
        """Print the member's step within a long epoch, its loss and its time left."""
        epoch, step, steps, loss, seconds_left = json.loads(member.checkpoint.progress.read())
        note(
            f"{INDENT}{member.name}  epoch {epoch}/{member.epochs}  step {step:,}/{steps:,}  "
            f"loss {loss:.3f}  about {ceil(seconds_left / 60):,} min left"
        )

    def _print_new_epochs(self, member: _WatchedMember) -> None:
        """Print a line for each epoch that the member has finished since its last such line."""
        for number, stage, loss, dev_f1 in member.checkpoint.history()[member.epochs_done :]:
            member.epochs_done += 1
            share_done = self._epochs_done() / self._total_epochs
            epoch = "SVM" if stage == "svm" else f"epoch {number}/{member.epochs}"
            line = f"{share_done:4.0%}  {member.name}  {epoch}  loss {loss:.3f}"
            if stage == "passages":
                line += "  passages only"
            elif dev_f1 is not None:
                line += f"  dev macro-F1 {dev_f1:.3f}"
            note(line)

    def _epochs_done(self) -> int:
        """Return how many epochs all members have finished together."""
        return sum(member.epochs_done for member in self._members)

    def _list_files(self) -> list[File]:
        """Return the files in all trials' folders, as they are now."""
        return [file for trial in self._trials for file in trial.folder.files()]
