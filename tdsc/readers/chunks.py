"""The streaming of files as chunks of posts, so that memory does not grow with a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tdsc.readers.file_reading import FileReading
from tdsc.readers.parse_file import ParsedRow
from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.skipped import Skipped
from tdsc.readers.source_file import Source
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
        self.counts.skip(why)


def read_chunks(sources: Iterable[Source]) -> Iterator[Chunk]:
    """Read the files in turn, and yield their posts in chunks. The last chunk may be empty.

    Small files share a chunk. A file's report is in the counts of the chunk in which the file ends,
    so earlier chunks may hold posts of a file that the report then rejects as a whole. That chunk
    also counts the records before a source's bookmark, which are not read again.
    """
    chunk = Chunk()
    for source in sources:
        reading = FileReading(source)
        name = source.name
        bytes_counted = 0
        for number, record in enumerate(reading.records()):
            chunk.name = chunk.name or f"{name} {number}"
            chunk.add(record, name)
            if chunk.is_full:
                chunk.counts.bytes_read += reading.position - bytes_counted
                bytes_counted = reading.position
                yield chunk
                chunk = Chunk()
        chunk.counts.add(reading.final_counts())
        chunk.counts.bytes_read += source.file.size - bytes_counted
    yield chunk
