"""One pass over an input file, which starts at its bookmark if that holds, and leaves a new one.

Reading on from a bookmark must give the same posts and the same report as reading the whole file.
So it holds only while the file starts with the same bytes, and is read with the same options.
"""

from collections.abc import Iterator
from io import BufferedReader

from tdsc.readers.ambiguous_dates import AmbiguousDate
from tdsc.readers.broken_files import FileCheck
from tdsc.readers.file_report import Bookmark
from tdsc.readers.formats.rows import Row
from tdsc.readers.hashed_file import HashedFile
from tdsc.readers.parse_file import FileParser, ParsedRow
from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.record_counts import RecordCounts
from tdsc.readers.skipped import Skipped
from tdsc.readers.source_file import MISSING_OR_FORBIDDEN, Source, cannot_be_read
from tdsc.readers.unpack_pages import Notice
from tdsc.records import RULES_VERSION, short_hash

RECORDS_BETWEEN_BOOKMARKS = 500
"""A file with fewer gets no bookmark. Its first lines, which show its format, may yet change."""

MAX_PROBLEMS_IN_A_BOOKMARK = 100
"""A store's ledger keeps each problem before a bookmark, so the bookmark stays before the next."""

_AS_DUPLICATE = Skipped("duplicate")


class FileReading:
    """A pass over one file. Take all of its `records`, and then its `final_counts`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._parser = FileParser(source)
        self._check = FileCheck(source)
        self._file: HashedFile | None = None
        self._passed_over = ReadCounts()
        self._bookmark: Bookmark | None = None
        # All records so far, those passed over included, as a second reading would count them.
        self._counts = RecordCounts()
        self._last_line = 0
        self._records_since_bookmark = 0
        self._has_rounded_id = False

    @property
    def position(self) -> int:
        """The number of the file's bytes that have been read, while `records` is under way."""
        return self._file.tell() if self._file else 0

    def records(self) -> Iterator[ParsedRow | Notice]:
        """Yield the outcome of each record from the bookmark on, until the file proves unusable."""
        try:
            with self._source.file.path.open() as opened:
                self._file = HashedFile(opened)
                start_line = self._go_to_bookmark(self._file)
                for record in self._parser.records(BufferedReader(self._file), start_line):
                    self._note(record)
                    yield record
                    if self._check.report.fault:
                        break
        except AmbiguousDate as error:
            self._check.report.fault = str(error)
        except MISSING_OR_FORBIDDEN as error:
            self._check.report.fault = cannot_be_read(error)

    def final_counts(self) -> ReadCounts:
        """Return the file's report, with the counts of the records that were passed over."""
        counts = self._passed_over
        report = counts.files[self._source.name] = self._check.final_report()
        if self._bookmark and self._file and not report.fault:
            proof = {"size": self._file.size, "digest": self._file.digest}
            report.bookmark = self._bookmark.model_copy(update=proof)
        return counts

    def _go_to_bookmark(self, file: HashedFile) -> int:
        """Take over what the source's bookmark knows and return its line, or 0 if it fails."""
        bookmark = self._source.bookmark
        if not (bookmark and file.digest_of_first(bookmark.size) == bookmark.digest):
            return 0
        parser = FileParser(self._source)
        try:
            parser.catch_up(bookmark.ambiguous_line)
        except AmbiguousDate:
            return 0
        if _hash_of_options(parser) != bookmark.options:
            return 0
        self._parser = parser
        self._bookmark = bookmark
        self._counts = bookmark.counts.model_copy(deep=True)
        self._passed_over = ReadCounts(**bookmark.counts.model_dump())
        self._check.continue_from(bookmark.report, bookmark.counts.posts_read, bookmark.line)
        return bookmark.line

    def _note(self, record: ParsedRow | Notice) -> None:
        """Count a record and show it to the file's check. The bookmark may first move up to it."""
        if isinstance(record, Notice):
            self._counts.notices += 1
            self._last_line = record.line
        else:
            row, result = record
            is_due = self._records_since_bookmark >= RECORDS_BETWEEN_BOOKMARKS
            if is_due and isinstance(row, Row) and row.can_start and row.line > self._last_line:
                self._move_bookmark(row.line)
            self._records_since_bookmark += 1
            self._last_line = row.line
            if isinstance(result, Skipped):
                self._counts.skip(result)
            else:
                self._counts.skip(_AS_DUPLICATE)
                self._has_rounded_id |= result.rounded_id is not None
        self._check.add(record)

    def _move_bookmark(self, line: int) -> None:
        """Put the bookmark at this line, unless the records before it must be read again.

        An id that has lost digits must, since a later purge may set its whole file aside.
        """
        report = self._check.report
        if self._has_rounded_id or len(report.problems) > MAX_PROBLEMS_IN_A_BOOKMARK:
            return
        if self._parser.ambiguous_line == line:  # this row, which may be cut, has set the options
            return
        self._records_since_bookmark = 0
        self._bookmark = Bookmark(
            line=line,
            options=_hash_of_options(self._parser),
            ambiguous_line=self._parser.ambiguous_line,
            counts=self._counts.model_copy(deep=True),
            report=report.as_kept_in_a_bookmark(),
        )


def _hash_of_options(parser: FileParser) -> str:
    """Return a hash of everything besides a row that decides which post the row gives."""
    return short_hash(f"{RULES_VERSION} {parser.options!r}")
