"""The streaming of files as chunks of posts, so that memory does not grow with a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tdsc.readers.ambiguous_dates import AmbiguousDate
from tdsc.readers.broken_files import FileCheck
from tdsc.readers.parse_file import ParsedRow, read_records
from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.skipped import Skipped
from tdsc.readers.source_file import MISSING_OR_FORBIDDEN, Source, cannot_be_read
from tdsc.readers.unpack_pages import Notice
from tdsc.records import Post

# A chunk is full when it reaches either limit.
CHUNK_RECORDS = 1_000
CHUNK_CHARACTERS = 500_000


@dataclass
class Chunk:
    """The posts in one stretch of the input, with the counts of that stretch."""

    name: str = ""
    """A name that is unique in a run, and the same if the stretch is read again."""
    posts: list[Post] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """The name of each post's file."""
    counts: ReadCounts = field(default_factory=ReadCounts)
    characters: int = 0
    """The total length of the posts' texts."""

    @property
    def is_full(self) -> bool:
        """Return whether the chunk has reached its limit of records or of characters."""
        return self.counts.posts_read >= CHUNK_RECORDS or self.characters >= CHUNK_CHARACTERS

    def add(self, record: ParsedRow | Notice, file: str) -> None:
        """Count a record of the named file as a post, a skipped post or a notice. Keep a post."""
        if isinstance(record, Notice):
            self.counts.notices += 1
        elif isinstance(record.result, Post):
            self.add_post(record.result, file)
        else:
            self.skip(record.result)

    def add_post(self, post: Post, file: str) -> None:
        """Keep a post of the named file, and count it as read."""
        self.counts.posts_read += 1
        self.posts.append(post)
        self.files.append(file)
        self.characters += len(post.text)

    def skip(self, why: Skipped) -> None:
        """Count one post as read, and as skipped for this reason."""
        self.counts.posts_read += 1
        self.counts.skipped[why.reason] += 1
        if why.reason == "other_language":
            self.counts.other_languages[why.found] += 1


def read_chunks(sources: Iterable[Source]) -> Iterator[Chunk]:
    """Read the files in turn, and yield their posts in chunks. The last chunk may be empty.

    Small files share a chunk. A file's report is in the counts of the chunk in which the file ends,
    so earlier chunks may hold posts of a file that the report then rejects as a whole.
    """
    chunk = Chunk()
    for source in sources:
        check = FileCheck(source)
        bytes_counted = 0
        try:
            with source.file.path.open() as file:
                for number, record in enumerate(read_records(source, file)):
                    chunk.name = chunk.name or f"{source.name} {number}"
                    chunk.add(record, source.name)
                    check.add(record)
                    if check.report.fault:
                        break
                    if chunk.is_full:
                        # A short file is read ahead to its end, where its reader closes it.
                        position = source.file.size if file.closed else file.tell()
                        chunk.counts.bytes_read += position - bytes_counted
                        bytes_counted = position
                        yield chunk
                        chunk = Chunk()
        except AmbiguousDate as error:
            check.report.fault = str(error)
        except MISSING_OR_FORBIDDEN as error:
            check.report.fault = cannot_be_read(error)
        chunk.counts.files[source.name] = check.final_report()
        chunk.counts.bytes_read += source.file.size - bytes_counted
    yield chunk
