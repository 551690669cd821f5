"""The count of what was read and what was dropped, which adds up across workers."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pydantic import BaseModel

from tdsc.readers.formats.rows import place
from tdsc.records import OpenLine


class Problem(NamedTuple):
    """A broken record. What was `found` may be a post's text, so no store gets it."""

    line: int
    reason: str
    cause: str
    found: str = ""
    sheet: str = ""

    def __str__(self) -> str:
        found = f" (found {self.found})" if self.found else ""
        return f"{place(self.line, self.sheet)}: {self.cause}{found}"


class FileReport(BaseModel):
    """What the reading of one file showed.

    `fault` says why it is set aside whole. `deleted` has the platform and id of each deletion
    notice. `rounded` names the column of each field that has lost digits. `no_posts` and
    `no_author` say why it has none. It `has_undecoded` records if some were not in its encoding.
    `dropped` counts the records that gave no post, except those of posts that were taken down.
    """

    problems: list[Problem] = []
    dropped: int = 0
    fault: str | None = None
    deleted: list[tuple[str, str]] = []
    first_post: str | None = None
    open_line: OpenLine | None = None
    rounded: dict[str, str] = {}
    no_posts: str | None = None
    no_author: str | None = None
    has_undecoded: bool = False
    has_rough_times: bool = False
    is_garbled: bool = False


def notes_on(reports: Mapping[str, FileReport]) -> Iterator[str]:
    """What is missing or less exact in these files. Each note names the first that it fits."""
    examples: dict[str, str] = {}
    for name, report in reports.items():
        for note in notes_on_file(report):
            examples.setdefault(note, name)
    for note, name in examples.items():
        yield f"{name}: {note}"


def notes_on_file(report: FileReport) -> Iterator[str]:
    if report.no_posts:
        yield f"no post is found: {report.no_posts}."
    for field, column in sorted(report.rounded.items()):
        if field == "id":
            effect = "Those posts are known by their time, author and text"
        else:
            effect = "Those authors count as unknown"
        yield f"ids in the column {column} have lost digits. {effect}. Save that column as text."
    if report.has_rough_times:
        yield (
            'the times are estimates from words such as "3 weeks ago", so posts heap up on a few '
            "days. For a daily series, collect each day, or use the platform's API."
        )
    if report.is_garbled:
        yield (
            "the texts were garbled before they were saved, as in PeÃ±a, so names with accents "
            "are missed. Export them again as UTF-8."
        )


class ReadCounts(BaseModel):
    """`files` are by name."""

    bytes_read: int = 0
    posts_read: int = 0
    notices: int = 0
    skipped: Counter[str] = Counter()
    files: dict[str, FileReport] = {}

    @property
    def set_aside(self) -> dict[str, str]:
        return {name: file.fault for name, file in sorted(self.files.items()) if file.fault}

    def add(self, other: "ReadCounts") -> None:
        self.bytes_read += other.bytes_read
        self.posts_read += other.posts_read
        self.notices += other.notices
        self.skipped += other.skipped
        self.files |= other.files
