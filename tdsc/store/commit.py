"""Changes many files of a store as one, even across a crash.

New files wait as drafts in `_work/RUN/new/`. Writing `_work/commit.json`, which lists them, commits
the run: they are then put in place one by one, by this run or, if it dies, by the next. Each run
has a folder of its own, so the workers of a killed run can spoil nothing.
"""

import logging
from collections.abc import Callable
from contextlib import suppress

from pydantic import BaseModel

from tdsc.storage import StoragePath
from tdsc.store.manifest import Day, Digest, Manifest
from tdsc.store.paths import COMMIT_RECORD, MANIFEST, STAGED_FOLDER, WORK

_DRAFTS_FOLDER = "new"


class _CommitRecord(BaseModel):
    """The content of commit.json: a `run`'s new files to put in place, and what to remove."""

    run: str
    publish: list[str]
    remove: list[str]


def draft_path(folder: StoragePath, run: str, name: str) -> StoragePath:
    """Return where a run keeps the new version of a store's file until it is put in place."""
    return folder / f"{WORK}/{run}/{_DRAFTS_FOLDER}/{name}"


def has_unfinished_commit(folder: StoragePath) -> bool:
    """Return whether a run has committed, and its files are not yet all in place."""
    return (folder / COMMIT_RECORD).is_file()


def committed_path(folder: StoragePath, name: str) -> StoragePath:
    """Return where to read a store's file as of the last commit.

    That is its usual place, or the run's work folder if the commit has not yet moved it from there.
    """
    with suppress(FileNotFoundError, NotADirectoryError):
        record = _read_commit_record(folder)
        if name in record.publish:
            draft = draft_path(folder, record.run, name)
            if draft.is_file():
                return draft
    return folder / name


def read_committed(folder: StoragePath, name: str) -> bytes:
    """Return the content of a file as of the last commit, without verifying it."""
    try:
        return committed_path(folder, name).read()
    except FileNotFoundError:  # the draft has just been put in place
        return (folder / name).read()


def _read_commit_record(folder: StoragePath) -> _CommitRecord:
    return _CommitRecord.model_validate_json((folder / COMMIT_RECORD).read())


class Commit:
    """The changes that one run makes to a store's files, which take effect all or none.

    Nothing shows in the store until `finish`, which also brings `manifest` up to date.
    `check_lock` raises an error if the run has lost the store's lock.
    """

    def __init__(self, folder: StoragePath, run: str, check_lock: Callable[[], None]) -> None:
        self.manifest = Manifest()
        self._folder = folder
        self._run = run
        self._check_lock = check_lock
        self._publish: dict[str, Digest | None] = {}
        self._remove: list[str] = []
        self._days: dict[str, Day | None] = {}

    def write(self, name: str, content: bytes, private: bool = False, listed: bool = True) -> None:
        """Add a new or changed file to the commit.

        Only its owner can read a `private` file. One that is not `listed` stays out of the
        manifest, so that the user can delete it without damaging the store.
        """
        draft_path(self._folder, self._run, name).write(content, private)
        self._publish[name] = Digest.of(content) if listed else None

    def add_draft(self, name: str, digest: Digest) -> None:
        """Add a file to the commit that a task has already written to the run's work folder.

        `Store.draft` writes such a file, and returns its size and hash as the `digest`.
        """
        self._publish[name] = digest

    def remove(self, name: str) -> None:
        """Have the commit remove a file or a folder from the store."""
        self._remove.append(name)

    def set_day(self, name: str, day: Day | None) -> None:
        """Have the commit set a day's entry in the manifest. None drops the entry."""
        self._days[name] = day

    def finish(self) -> None:
        """Commit the changes so far, if there are any, and put their files in place.

        More changes may follow, and be finished in their turn.
        """
        if not (self._publish or self._remove or self._days):
            return
        manifest = self._changed_manifest()
        self.write(MANIFEST, manifest.model_dump_json().encode(), listed=False)
        record = _CommitRecord(run=self._run, publish=list(self._publish), remove=self._remove)
        self._publish = {}
        self._remove = []
        self._days = {}
        self._check_lock()
        (self._folder / COMMIT_RECORD).write(record.model_dump_json().encode())
        self._apply(record)
        # The run's `Store` shares this manifest, so it is changed in place.
        self.manifest.files = manifest.files
        self.manifest.days = manifest.days

    def recover(self) -> None:
        """Finish the commit of an earlier run, if one was cut off."""
        if has_unfinished_commit(self._folder):
            self._apply(_read_commit_record(self._folder))
            logging.getLogger(__name__).warning(
                "An earlier run was cut off while it saved its results. They are now all saved."
            )

    def discard_work(self, keep_chunks: bool = False) -> None:
        """Remove what this run and earlier ones have written to `_work/` and not committed.

        With `keep_chunks`, the chunks that they have scored stay for the next run to reuse.
        """
        self._check_lock()
        work = self._folder / WORK
        runs = work.names() if keep_chunks else []
        runs_with_chunks = [run for run in runs if (work / run / STAGED_FOLDER).names()]
        if not runs_with_chunks:
            work.remove()
            return
        for run in runs:
            if run in runs_with_chunks:
                (work / run / _DRAFTS_FOLDER).remove()
            else:
                (work / run).remove()

    def _changed_manifest(self) -> Manifest:
        """Return the manifest as it will be after the commit."""
        removed = tuple(f"{name}/" for name in self._remove)
        files = {
            name: digest
            for name, digest in self.manifest.files.items()
            if not f"{name}/".startswith(removed)
        }
        files |= {name: digest for name, digest in self._publish.items() if digest}
        days = {name: day for name, day in (self.manifest.days | self._days).items() if day}
        return Manifest(files=dict(sorted(files.items())), days=dict(sorted(days.items())))

    def _apply(self, record: _CommitRecord) -> None:
        """Move a commit's new files into place, remove what it lists, and last remove commit.json.

        This is safe to repeat after a crash: a new file that is gone has been moved already.
        """
        for name in record.publish:
            self._check_lock()
            draft = draft_path(self._folder, record.run, name)
            if draft.is_file():
                draft.publish(self._folder / name)
        for name in [*record.remove, COMMIT_RECORD]:
            self._check_lock()
            (self._folder / name).remove()
