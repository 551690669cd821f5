"""The count of what was read and what was dropped, which adds up across workers."""

from collections import Counter

from pydantic import BaseModel

PROBLEMS_LISTED = 20


class Tally(BaseModel):
    """`problems` has the first dropped records in file order, as (file, line, cause)."""

    bytes_read: int = 0
    posts_read: int = 0
    skipped: Counter[str] = Counter()
    problems: list[tuple[str, int, str]] = []
    mangled_id_columns: set[str] = set()
    unreadable_files: set[str] = set()

    def skip(self, reason: str, file: str, line: int, cause: str) -> None:
        self.skipped[reason] += 1
        if len(self.problems) < PROBLEMS_LISTED:
            self.problems.append((file, line, cause))

    def add(self, other: "Tally") -> None:
        self.bytes_read += other.bytes_read
        self.posts_read += other.posts_read
        self.skipped += other.skipped
        self.problems = sorted(self.problems + other.problems)[:PROBLEMS_LISTED]
        self.mangled_id_columns |= other.mangled_id_columns
        self.unreadable_files |= other.unreadable_files
