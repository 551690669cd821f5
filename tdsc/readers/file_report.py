"""The report on one input file, and the notes to the user on what it lacks or has lost."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

from pydantic import BaseModel

from tdsc.readers.formats.rows import place
from tdsc.readers.record_counts import RecordCounts
from tdsc.records import OpenLine


class Problem(NamedTuple):
    """A broken record, with where it stands in its file."""

    line: int
    reason: str
    """The key under which it is counted, such as no_time."""
    cause: str
    """The message for the user."""
    found: str = ""
    """What stood there, for the terminal. It may be a post's text, so no store gets it."""
    sheet: str = ""

    def __str__(self) -> str:
        found = f" (found {self.found})" if self.found else ""
        return f"{place(self.line, self.sheet)}: {self.cause}{found}"


class FileReport(BaseModel):
    """What the reading of one file showed."""

    problems: list[Problem] = []
    dropped: int = 0
    """The records that gave no post, except those of posts that were taken down."""
    fault: str | None = None
    """Why the whole file is set aside."""
    deleted: list[tuple[str, str]] = []
    """The platform and the id in each deletion notice."""
    first_post: str | None = None
    """The fingerprint of the file's first post."""
    open_line: OpenLine | None = None
    """The file's last line, if no line break follows it, so that it may be half written."""
    rounded: dict[str, str] = {}
    """The column of "id" and of "author", if its values have lost digits."""
    no_posts: str | None = None
    """Why the file has no posts."""
    no_author: str | None = None
    """Why no post in the file has an author."""
    has_undecoded: bool = False
    """Whether some records were not in the encoding that the file was read with."""
    has_rough_times: bool = False
    """Whether some times are estimates from words such as "3 weeks ago"."""
    has_times_without_zone: bool = False
    """Whether some times of day have no zone, and were read as UTC for lack of one."""
    likely_zone: str | None = None
    """The store's zone, if the user is to be asked whether those times are in it."""
    start_line: int = 0
    """The line of the bookmark at which the reading started, or 0 if it took the whole file."""
    bookmark: "Bookmark | None" = None
    """Where the next reading can start, if the file grows."""

    def as_kept_in_a_bookmark(self) -> Self:
        """Return a copy without what a store may not keep: found values, and deleted posts' ids."""
        problems = [problem._replace(found="") for problem in self.problems]
        kept = {"problems": problems, "deleted": [], "rounded": dict(self.rounded), "start_line": 0}
        return self.model_copy(update=kept)


class Bookmark(BaseModel):
    """A line of a file, with what the records before it gave, and the proof that they still do."""

    line: int
    options: str
    """A hash of the rules and options in force there, with those that the file itself showed."""
    ambiguous_line: int | None = None
    """The line of the first date whose order of day and month had to be looked up."""
    counts: RecordCounts
    """The records before the line, as a second reading counts them: each post is a duplicate."""
    report: FileReport
    """The report on the records before the line."""
    size: int = 0
    """The number of the file's bytes that were read. They reach past the line."""
    digest: str = ""
    """The hash of those bytes."""


FileReport.model_rebuild()


def notes_on(reports: Mapping[str, FileReport]) -> Iterator[str]:
    """Yield notes for the user on what is missing or inexact in some input files.

    `reports` has each file's report, by the file's name. Each note comes once, and names the first
    file that it fits.
    """
    first_file_of_note: dict[str, str] = {}
    for name, report in reports.items():
        for note in notes_on_file(report):
            first_file_of_note.setdefault(note, name)
    for note, name in first_file_of_note.items():
        yield f"{name}: {note}"


def notes_on_file(report: FileReport) -> Iterator[str]:
    """Yield a note for each thing that is missing or inexact in one file."""
    if report.no_posts:
        yield f"no post is found: {report.no_posts}."
    for field, column in sorted(report.rounded.items()):
        if field == "id":
            effect = "Those posts are told apart by their time, author and text instead"
        else:
            effect = "Those authors count as unknown"
        yield f"ids in the column {column} have lost digits. {effect}. Save that column as text."
    if report.has_rough_times:
        yield (
            'the times are estimates from words such as "3 weeks ago", so posts heap up on a few '
            "days. For a daily series, collect each day, or use the platform's API."
        )
    if report.likely_zone:
        yield (
            "its times name no zone, and were read as UTC. If they are local times, run this again "
            f"with --input-timezone {report.likely_zone}, which moves those posts."
        )
