"""Changes many files of a store as one, even across a crash.

New files wait in `_work/RUN/new/`. Writing `_work/commit.json`, which lists them, commits the run:
they are then put in place one by one, by this run or, if it dies, by the next. Each run has a
folder of its own, so the workers of a killed run can spoil nothing.
"""

import logging
from collections.abc import Callable
from contextlib import suppress

from pydantic import BaseModel

from tdsc.storage import StoragePath
from tdsc.store.manifest import MANIFEST, Day, Digest, Manifest

WORK = "_work"
STAGED_FOLDER = "staged"
RECORD = f"{WORK}/commit.json"


class _Record(BaseModel):
    run: str
    publish: list[str]
    remove: list[str]


def draft_of(folder: StoragePath, run: str, name: str) -> StoragePath:
    return folder / f"{WORK}/{run}/new/{name}"


def committed_path(folder: StoragePath, name: str) -> StoragePath:
    """Where a file of the last commit is, even if that commit is not yet all in place."""
    with suppress(FileNotFoundError, NotADirectoryError):
        record = _Record.model_validate_json((folder / RECORD).read())
        if name in record.publish and (draft := draft_of(folder, record.run, name)).is_file():
            return draft
    return folder / name


def read_committed(folder: StoragePath, name: str) -> bytes:
    try:
        return committed_path(folder, name).read()
    except FileNotFoundError:  # the draft has just been put in place
        return (folder / name).read()


class Commit:
    """Nothing shows in the store until `finish`, which also brings `manifest` up to date."""

    def __init__(self, folder: StoragePath, run: str, check_lock: Callable[[], None]) -> None:
        self.manifest = Manifest()
        self._folder, self._run, self._check_lock = folder, run, check_lock
        self._publish: dict[str, Digest | None] = {}
        self._remove: list[str] = []
        self._days: dict[str, Day | None] = {}

    def write(self, name: str, content: bytes, private: bool = False, listed: bool = True) -> None:
        """A file that is not `listed` in the manifest is the user's to remove."""
        draft_of(self._folder, self._run, name).write(content, private)
        self._publish[name] = Digest.of(content) if listed else None

    def add_draft(self, name: str, digest: Digest) -> None:
        self._publish[name] = digest

    def remove(self, name: str) -> None:
        """A file or a folder."""
        self._remove.append(name)

    def set_day(self, name: str, day: Day | None) -> None:
        self._days[name] = day

    def finish(self) -> None:
        if not (self._publish or self._remove or self._days):
            return
        gone = tuple(f"{name}/" for name in self._remove)
        files = {k: v for k, v in self.manifest.files.items() if not f"{k}/".startswith(gone)}
        files |= {name: digest for name, digest in self._publish.items() if digest}
        days = {name: day for name, day in (self.manifest.days | self._days).items() if day}
        manifest = Manifest(files=dict(sorted(files.items())), days=dict(sorted(days.items())))
        self.write(MANIFEST, manifest.model_dump_json().encode(), listed=False)
        record = _Record(run=self._run, publish=list(self._publish), remove=self._remove)
        self._publish, self._remove, self._days = {}, [], {}
        self._check_lock()
        (self._folder / RECORD).write(record.model_dump_json().encode())
        self._apply(record)
        self.manifest.files, self.manifest.days = manifest.files, manifest.days

    def recover(self) -> None:
        """Finish a commit that was cut off."""
        if (self._folder / RECORD).is_file():
            self._apply(_Record.model_validate_json((self._folder / RECORD).read()))
            logging.getLogger(__name__).warning("Finished the commit of a run that was cut off.")

    def discard_work(self, keep_chunks: bool = False) -> None:
        """Remove all that no commit lists. Scored chunks may be kept for the next run."""
        self._check_lock()
        work = self._folder / WORK
        runs = work.names() if keep_chunks else []
        kept = [run for run in runs if (work / run / STAGED_FOLDER).names()]
        for path in (
            [work / run / "new" if run in kept else work / run for run in runs] if kept else [work]
        ):
            path.remove()

    def _apply(self, record: _Record) -> None:
        for name in record.publish:
            self._check_lock()
            if (draft := draft_of(self._folder, record.run, name)).is_file():  # else it has moved
                draft.publish(self._folder / name)
        for name in [*record.remove, RECORD]:
            self._check_lock()
            (self._folder / name).remove()
