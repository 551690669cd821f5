"""Follows one file's records, to report on the file and to decide whether it can be used."""

from typing import Any

from tdsc.readers.counts import FileReport, Problem
from tdsc.readers.fields import Skipped, author_as_given, columns_of
from tdsc.readers.formats.lines import NOT_UTF8
from tdsc.readers.formats.rows import BadRow, Row, place
from tdsc.readers.ids import has_15_digits
from tdsc.readers.platforms import known_of, why_no_author
from tdsc.readers.sources import ParsedRow, Source
from tdsc.readers.text_repair import PYTHON_BYTES, is_garbled
from tdsc.readers.unfinished_lines import fingerprint_of, open_line_of
from tdsc.readers.unpacking import Notice
from tdsc.records import Post
from tdsc.text import without_surrogates

BROKEN_RECORDS_BORNE = 100
BROKEN_SHARE_BORNE = 0.1
BROKEN_RECORDS_READ = 100_000
PROBLEMS_KEPT_OF_A_FILE = 10_000

ONLY_NOTICES = "it has only errors, empty pages or other notices; check the collector"
NO_ROWS = "it has an empty list or no row under a header; check the export"


class FileCheck:
    """Once `report.fault` is set, the rest of the file need not be read."""

    def __init__(self, source: Source) -> None:
        self.report, self._file, self._reading = FileReport(), source.file, source.options
        self._records = self._broken = self._outside_ascii = self._garbled = 0
        self._why_empty = NO_ROWS

    def take(self, record: ParsedRow | Notice) -> None:
        if isinstance(record, Notice):
            if record.deleted:
                self.report.deleted.append(record.deleted)
            self._why_empty = record.advice or ONLY_NOTICES
            return
        self._records += 1
        if isinstance(record.result, Skipped) and record.result.reason != "removed":
            self.report.dropped += 1
        match record:
            case ParsedRow(Row() as row, Post() as post):
                self._take_post(row, post)
            case ParsedRow(row, Skipped(cause=cause) as skipped) if cause:
                self._take_broken(row, skipped)

    def final_report(self) -> FileReport:
        report = self.report
        report.fault = report.fault or self._too_many_broken()
        if self._file.size and not (self._records or report.deleted):
            report.no_posts = self._why_empty
        report.is_garbled = not report.fault and self._garbled > self._outside_ascii / 2
        return report

    def _take_post(self, row: Row, post: Post) -> None:
        report, fields = self.report, row.fields
        if not report.first_post:
            report.first_post = fingerprint_of(post)
            report.no_author = why_no_author(self._file.path.name, fields) or (
                f"if one of {without_surrogates(columns_of(fields))} has the author, "
                "name it with --author-column and a new --output"
            )
        report.has_rough_times |= known_of(fields).is_time_rough
        if not post.text.isascii():
            self._outside_ascii += 1
            self._garbled += is_garbled(post.text)
        if row.is_open:
            report.open_line = open_line_of(row, post)
        if post.author or known_of(fields).is_deleted:
            report.no_author = None
        elif author_as_given(fields, self._reading):
            report.no_author = None
            self._note_rounded("author", fields)
        if post.rounded_id and post.rounded_id != post.post_id:
            self._note_rounded("id", fields)
        elif post.rounded_id and self._records == 2 and has_15_digits(post.post_id):
            self._note_rounded("id", fields)  # one id may end in zeros by chance

    def _note_rounded(self, field: str, fields: dict[str, Any]) -> None:
        if field not in self.report.rounded:
            self.report.rounded[field] = self._reading.column(field, fields) or field

    def _take_broken(self, row: Row | BadRow, skipped: Skipped) -> None:
        self._broken += 1
        if self._broken <= PROBLEMS_KEPT_OF_A_FILE:
            words = map(without_surrogates, (*skipped, row.sheet))
            self.report.problems.append(Problem(row.line, *words))
        self.report.has_undecoded |= isinstance(row, BadRow) and row.cause == NOT_UTF8
        if isinstance(row, BadRow) and row.spoils_file:
            self.report.fault = f"line {row.line}: {skipped.cause}"
        elif self._broken >= BROKEN_RECORDS_READ:
            self.report.fault = self._too_many_broken()

    def _too_many_broken(self) -> str | None:
        broken, records = self._broken, self._records
        if not broken:
            return None
        line, _, cause, _, sheet = self.report.problems[0]
        at_least = 0 if cause == PYTHON_BYTES else BROKEN_RECORDS_BORNE  # a habit, not a mishap
        if broken <= max(at_least, BROKEN_SHARE_BORNE * records) and broken < records:
            return None
        return f"{broken:,} of {records:,} records are broken, as at {place(line, sheet)}: {cause}"
