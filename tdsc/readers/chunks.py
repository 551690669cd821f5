"""Streams files as chunks of posts, so that memory does not grow with a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tdsc.readers.counts import ReadCounts
from tdsc.readers.dates import AmbiguousDate
from tdsc.readers.file_check import FileCheck
from tdsc.readers.sources import GONE_OR_CLOSED, ParsedRow, Source, cannot_be_read, read_records
from tdsc.readers.unpacking import Notice
from tdsc.records import Post

CHUNK_RECORDS = 1_000
CHUNK_CHARACTERS = 500_000


@dataclass
class Chunk:
    """Posts, the name of each one's file, and the counts of the stretch that they came from.

    Its own `name` is unique in a run, and the same if the stretch is read again.
    """

    name: str = ""
    posts: list[Post] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    counts: ReadCounts = field(default_factory=ReadCounts)
    characters: int = 0

    @property
    def is_full(self) -> bool:
        return self.counts.posts_read >= CHUNK_RECORDS or self.characters >= CHUNK_CHARACTERS

    def add(self, record: ParsedRow | Notice, file: str) -> None:
        if isinstance(record, Notice):
            self.counts.notices += 1
        elif isinstance(record.result, Post):
            self.add_post(record.result, file)
        else:
            self.skip(record.result.reason)

    def add_post(self, post: Post, file: str) -> None:
        self.counts.posts_read += 1
        self.posts.append(post)
        self.files.append(file)
        self.characters += len(post.text)

    def skip(self, reason: str) -> None:
        self.counts.posts_read += 1
        self.counts.skipped[reason] += 1


def read_chunks(sources: Iterable[Source]) -> Iterator[Chunk]:
    """Small files share a chunk. A file's report comes in the counts that follow its last post."""
    chunk = Chunk()
    for source in sources:
        check, position = FileCheck(source), 0
        try:
            with source.file.path.open() as file:
                for number, record in enumerate(read_records(source, file)):
                    chunk.name = chunk.name or f"{source.name} {number}"
                    chunk.add(record, source.name)
                    check.take(record)
                    if check.report.fault:
                        break
                    if chunk.is_full:
                        # A short file is read ahead to its end, where its reader closes it.
                        reached = source.file.size if file.closed else file.tell()
                        chunk.counts.bytes_read += reached - position
                        position = reached
                        yield chunk
                        chunk = Chunk()
        except AmbiguousDate as error:
            check.report.fault = str(error)
        except GONE_OR_CLOSED as error:
            check.report.fault = cannot_be_read(error)
        chunk.counts.files[source.name] = check.final_report()
        chunk.counts.bytes_read += source.file.size - position
    yield chunk
