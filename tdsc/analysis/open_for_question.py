"""Opens a store to answer a question, without a lock, so that a run may write to it meanwhile."""

from collections.abc import Callable
from typing import TypeVar

from tdsc.storage import StoragePath
from tdsc.store.migration.view import in_todays_format
from tdsc.store.reader import Changed, Store
from tdsc.store.tables import TABLES

_Answer = TypeVar("_Answer")


def ask(folder: StoragePath, question: Callable[[Store], _Answer]) -> _Answer:
    """Open the store in `folder`, and return what `question` gives for it.

    If a run commits while the store is being read, the question is asked once more. A store of an
    older format is shown as one of the current format, and is not changed.
    """

    def answer() -> _Answer:
        store = Store.open(folder)
        store.require_whole(within=TABLES)
        return question(in_todays_format(store))

    try:
        return answer()
    except Changed:
        return answer()
