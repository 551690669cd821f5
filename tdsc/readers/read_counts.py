"""The counts of the posts that were read and skipped, which add up across workers."""

from pydantic import Field

from tdsc.readers.file_report import FileReport
from tdsc.readers.record_counts import RecordCounts


class ReadCounts(RecordCounts):
    """How much of the input was read, and what was skipped."""

    bytes_read: int = 0
    files: dict[str, FileReport] = Field(default_factory=dict)
    """The report on each finished file, by the file's name."""

    @property
    def set_aside(self) -> dict[str, str]:
        """Return the name of each file that was rejected as a whole, with the reason."""
        return {name: report.fault for name, report in sorted(self.files.items()) if report.fault}

    def add(self, other: "ReadCounts") -> None:
        """Add the other counts to these, in place."""
        self.bytes_read += other.bytes_read
        self.posts_read += other.posts_read
        self.notices += other.notices
        self.skipped += other.skipped
        self.other_languages += other.other_languages
        self.files |= other.files
