"""Streams files as chunks of posts, so that memory does not grow with a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tdsc.posts.inspector import Inspector
from tdsc.posts.sources import GONE_OR_CLOSED, Record, Source, read_records
from tdsc.posts.tally import Tally
from tdsc.posts.times import AmbiguousDate
from tdsc.posts.unpacking import Notice
from tdsc.records import Post

CHUNK_RECORDS = 1_000
CHUNK_CHARACTERS = 500_000


@dataclass
class Chunk:
    """Posts, the name of each one's file, and the tally of the stretch that they came from."""

    posts: list[Post] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    characters: int = 0

    @property
    def is_full(self) -> bool:
        return self.tally.posts_read >= CHUNK_RECORDS or self.characters >= CHUNK_CHARACTERS

    def add(self, record: Record | Notice, file: str) -> None:
        if isinstance(record, Notice):
            self.tally.notices += 1
        elif isinstance(record.result, Post):
            self.add_post(record.result, file)
        else:
            self.skip(record.result.reason)

    def add_post(self, post: Post, file: str) -> None:
        self.tally.posts_read += 1
        self.posts.append(post)
        self.files.append(file)
        self.characters += len(post.text)

    def skip(self, reason: str) -> None:
        self.tally.posts_read += 1
        self.tally.skipped[reason] += 1


def read_chunks(sources: Iterable[Source]) -> Iterator[Chunk]:
    """Small files share a chunk. A file's report comes in the tally that follows its last post."""
    chunk = Chunk()
    for source in sources:
        inspector, position = Inspector(source.reading), 0
        try:
            with source.file.place.open() as file:
                for record in read_records(source, file):
                    chunk.add(record, source.name)
                    inspector.take(record)
                    if inspector.report.fault:
                        break
                    if chunk.is_full:
                        chunk.tally.bytes_read += file.tell() - position
                        position = file.tell()
                        yield chunk
                        chunk = Chunk()
        except AmbiguousDate as error:
            inspector.report.fault = str(error)
        except GONE_OR_CLOSED as error:
            inspector.report.fault = f"it cannot be read ({error.strerror})"
        chunk.tally.files[source.name] = inspector.final_report()
        chunk.tally.bytes_read += source.file.size - position
    yield chunk
