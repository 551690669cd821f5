"""The check that fills in a file's report, and sets the file aside if too much of it is broken.

A file that is set aside is rejected whole: none of its posts is stored, and the run goes on.
"""

from typing import Any

from tdsc.readers.fields.author import author_as_given
from tdsc.readers.fields.columns_taken import column_taken
from tdsc.readers.file_report import FileReport, Problem
from tdsc.readers.formats.lines import NOT_UTF8
from tdsc.readers.formats.rows import BadRow, Row, place
from tdsc.readers.parse_file import ParsedRow
from tdsc.readers.platforms.registry import known_of, why_no_author
from tdsc.readers.rounded_ids import may_be_spreadsheet_rounded
from tdsc.readers.skipped import Skipped, describe_columns
from tdsc.readers.source_file import Source
from tdsc.readers.text_repair import PYTHON_BYTES
from tdsc.readers.unfinished_lines import fingerprint_of, open_line_of
from tdsc.readers.unpack_pages import Notice
from tdsc.records import Post
from tdsc.text import without_surrogates

# A file is set aside if its broken records exceed both of these limits, or if all are broken.
BROKEN_RECORDS_ALLOWED = 100
BROKEN_SHARE_ALLOWED = 0.1

BROKEN_RECORDS_BEFORE_EARLY_STOP = 100_000
"""From this many broken records on, the limits are checked without waiting for the file's end."""
MAX_PROBLEMS_REPORTED = 10_000

_ONLY_NOTICES = "it has only errors, empty pages or other notices; check the collector"
_NO_ROWS = "it has an empty list or no row under a header; check the export"


class FileCheck:
    """A check that is shown each record of one file, and builds the file's report.

    Once `report.fault` is set, the whole file is rejected ("set aside"), and the rest of it need
    not be read.
    """

    def __init__(self, source: Source) -> None:
        self.report = FileReport()
        self._file = source.file
        self._options = source.options
        self._records = 0
        self._broken_records = 0
        self._why_no_posts = _NO_ROWS

    def continue_from(self, report: FileReport, records: int, line: int) -> None:
        """Start at this line, with the report on so many records before it."""
        self.report = report.model_copy(update={"start_line": line}, deep=True)
        self._records = records
        self._broken_records = len(report.problems)

    def add(self, record: ParsedRow | Notice) -> None:
        """Note in the report what the file's next record shows."""
        if isinstance(record, Notice):
            if record.deleted:
                self.report.deleted.append(record.deleted)
            self._why_no_posts = record.advice or _ONLY_NOTICES
            return
        self._records += 1
        row, result = record
        if isinstance(result, Skipped):
            if result.reason != "removed":
                self.report.dropped += 1
            if result.cause:
                self._add_broken(row, result)
        elif isinstance(row, Row):
            self._add_post(row, result)

    def final_report(self) -> FileReport:
        """Return the file's report, with the findings that need all of its records added.

        These are whether too many are broken, and whether none is a post.
        """
        report = self.report
        report.fault = report.fault or self._fault_of_too_many_broken()
        if self._file.size and not (self._records or report.deleted):
            report.no_posts = self._why_no_posts
        return report

    def _add_post(self, row: Row, post: Post) -> None:
        """Report what a valid post shows about its file's times, authors and ids."""
        if not self.report.first_post:
            self.report.first_post = fingerprint_of(post)
            self.report.no_author = self._advice_if_no_author(row.fields)
        if post.time_precision == "estimate":
            self.report.has_rough_times = True
        elif post.utc_offset is None:
            self.report.has_times_without_zone = True
        if row.is_open:
            self.report.open_line = open_line_of(row, post)
        self._check_author(post, row.fields)
        self._check_id(post, row.fields)

    def _advice_if_no_author(self, fields: dict[str, Any]) -> str:
        """Return what to tell the user if no post of the file turns out to have an author."""
        return why_no_author(self._file.path.name, fields) or (
            f"if one of {without_surrogates(describe_columns(fields))} has the author, "
            "name it with --author-column and a new --output"
        )

    def _check_author(self, post: Post, fields: dict[str, Any]) -> None:
        """Withdraw the report's note that the file has no authors, if this post has or had one.

        A deleted post counts as having had one. So does a post whose author's number has lost
        digits, and that loss is noted in the report.
        """
        if post.author or known_of(fields).is_deleted:
            if self.report.no_author:
                self.report.no_author = None
        elif author_as_given(fields, self._options):
            self.report.no_author = None
            self._note_rounded("author", fields)

    def _check_id(self, post: Post, fields: dict[str, Any]) -> None:
        """Note in the report that the file's ids have lost digits, if this post shows it."""
        if not post.rounded_id:
            return
        is_visibly_rounded = post.rounded_id != post.post_id
        # One id may end in zeros by chance, so zeros count only once there is a second record.
        if is_visibly_rounded or (self._records == 2 and may_be_spreadsheet_rounded(post.post_id)):
            self._note_rounded("id", fields)

    def _note_rounded(self, field: str, fields: dict[str, Any]) -> None:
        """Record the column in which "id" or "author" has lost digits, unless one is recorded."""
        if field not in self.report.rounded:
            self.report.rounded[field] = column_taken(field, fields, self._options) or field

    def _add_broken(self, row: Row | BadRow, skipped: Skipped) -> None:
        """Add a broken record's problem to the report, and reject the whole file if need be.

        That is if the problem spoils the other rows too, or if so many are broken by now that
        reading on is pointless.
        """
        self._broken_records += 1
        if self._broken_records <= MAX_PROBLEMS_REPORTED:
            reason, cause, found = map(
                without_surrogates, (skipped.reason, skipped.cause, skipped.found)
            )
            sheet = without_surrogates(row.sheet)
            self.report.problems.append(Problem(row.line, reason, cause, found, sheet))
        self.report.has_undecoded |= isinstance(row, BadRow) and row.cause == NOT_UTF8
        if skipped.flag or (isinstance(row, BadRow) and row.spoils_file):
            self.report.fault = without_surrogates(f"line {row.line}: {skipped.cause}")
        elif self._broken_records >= BROKEN_RECORDS_BEFORE_EARLY_STOP:
            self.report.fault = self._fault_of_too_many_broken()

    def _fault_of_too_many_broken(self) -> str | None:
        """Return the message that rejects the whole file for too many broken records, or None."""
        broken = self._broken_records
        if not broken:
            return None
        first = self.report.problems[0]
        # Texts saved as bytes are no mishap: the program that wrote the file always does it.
        allowed_in_any_file = 0 if first.cause == PYTHON_BYTES else BROKEN_RECORDS_ALLOWED
        allowed = max(allowed_in_any_file, BROKEN_SHARE_ALLOWED * self._records)
        if broken <= allowed and broken < self._records:
            return None
        where = place(first.line, first.sheet)
        return f"{broken:,} of {self._records:,} records are broken, as at {where}: {first.cause}"
