"""Changes many files of a store as one, even across a crash.

New files wait in `_work/RUN/new/`. Writing `_work/commit.json`, which lists them, commits the run:
they are then put in place one by one, by this run or, if it dies, by the next. Each run has a
folder of its own, so the workers of a killed run can spoil nothing.
"""

import logging
from collections.abc import Callable

from pydantic import BaseModel

from tdsc.places import Place

WORK = "_work"
RECORD = f"{WORK}/commit.json"


class _Record(BaseModel):
    run: str
    publish: list[str]
    remove: list[str]


def draft_of(folder: Place, run: str, name: str) -> Place:
    return folder / f"{WORK}/{run}/new/{name}"


class Commit:
    """Nothing shows in the store until `finish`. Files arrive in the order of their adding."""

    def __init__(self, folder: Place, run: str, check_lock: Callable[[], None]) -> None:
        self._folder, self._check_lock = folder, check_lock
        self._record = _Record(run=run, publish=[], remove=[])

    def write(self, name: str, content: bytes, private: bool = False) -> None:
        draft_of(self._folder, self._record.run, name).write(content, private)
        self.add_draft(name)

    def add_draft(self, name: str) -> None:
        self._record.publish.append(name)

    def remove(self, name: str) -> None:
        self._record.remove.append(name)

    def finish(self) -> None:
        record, self._record = self._record, _Record(run=self._record.run, publish=[], remove=[])
        if record.publish or record.remove:
            self._check_lock()
            (self._folder / RECORD).write(record.model_dump_json().encode())
            self._apply(record)

    def recover(self) -> None:
        """Finish a commit that was cut off, and discard all work that was not committed."""
        if (self._folder / RECORD).is_file():
            self._apply(_Record.model_validate_json((self._folder / RECORD).read()))
            logging.getLogger(__name__).warning("Finished the commit of a run that was cut off.")
        self._check_lock()
        (self._folder / WORK).remove()

    def _apply(self, record: _Record) -> None:
        for name in record.publish:
            self._check_lock()
            if (draft := draft_of(self._folder, record.run, name)).is_file():  # else it has moved
                draft.publish(self._folder / name)
        for name in [*record.remove, RECORD]:
            self._check_lock()
            (self._folder / name).remove()
