"""The count of what was read and what was dropped, which adds up across workers."""

from collections import Counter
from typing import NamedTuple

from pydantic import BaseModel


class Problem(NamedTuple):
    """A broken record."""

    line: int
    reason: str
    cause: str


class Tally(BaseModel):
    """`problems` and `set_aside`, which says why a file is left out whole, are by file name.

    `mangled_id_columns` gives a file for each column.
    """

    bytes_read: int = 0
    posts_read: int = 0
    notices: int = 0
    skipped: Counter[str] = Counter()
    problems: dict[str, list[Problem]] = {}
    set_aside: dict[str, str] = {}
    mangled_id_columns: dict[str, str] = {}

    def add(self, other: "Tally") -> None:
        self.bytes_read += other.bytes_read
        self.posts_read += other.posts_read
        self.notices += other.notices
        self.skipped += other.skipped
        self.problems |= other.problems
        self.set_aside |= other.set_aside
        self.mangled_id_columns |= other.mangled_id_columns
