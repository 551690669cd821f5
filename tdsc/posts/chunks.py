"""Streams files as chunks of posts, so that memory does not grow with a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tdsc.formats.rows import Row
from tdsc.posts.columns import Reading
from tdsc.posts.fields import Skipped, mangled_id_column
from tdsc.posts.sources import GONE_OR_CLOSED, Record, Source, read_records
from tdsc.posts.tally import Problem, Tally
from tdsc.posts.times import AmbiguousDate
from tdsc.posts.unpacking import Notice
from tdsc.records import Post
from tdsc.text import without_surrogates

CHUNK_RECORDS = 1_000
CHUNK_CHARACTERS = 500_000
BROKEN_RECORDS_BORNE = 100
BROKEN_SHARE_BORNE = 0.1
PROBLEMS_KEPT_OF_A_FILE = 10_000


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


def read_chunks(sources: Iterable[Source]) -> Iterator[Chunk]:
    """Small files share a chunk. A file's verdict comes in the tally that follows its last post."""
    chunk = Chunk()
    for source in sources:
        audit, position = _Audit(source.name), 0
        try:
            with source.file.place.open() as file:
                for record in read_records(source, file):
                    audit.take(record, source.reading, chunk)
                    if chunk.is_full:
                        chunk.tally.bytes_read += file.tell() - position
                        position = file.tell()
                        yield chunk
                        chunk = Chunk()
            audit.close(chunk.tally, audit.verdict())
        except AmbiguousDate as error:
            audit.close(chunk.tally, str(error))
        except GONE_OR_CLOSED as error:
            audit.close(chunk.tally, f"it cannot be read ({error.strerror})")
        chunk.tally.bytes_read += source.file.size - position
    yield chunk


@dataclass
class _Audit:
    """Keeps count for one file, to decide whether it is sound enough to be used."""

    name: str
    records: int = 0
    posts: int = 0
    broken: int = 0
    problems: list[Problem] = field(default_factory=list)

    def take(self, record: Record | Notice, reading: Reading, chunk: Chunk) -> None:
        if isinstance(record, Notice):
            chunk.tally.notices += 1
            return
        self.records += 1
        chunk.tally.posts_read += 1
        row, result = record
        if isinstance(result, Skipped):
            chunk.tally.skipped[result.reason] += 1
            self.broken += bool(result.cause)
            if result.cause and self.broken <= PROBLEMS_KEPT_OF_A_FILE:
                cause = without_surrogates(result.cause)
                self.problems.append(Problem(row.line, result.reason, cause))
            return
        self.posts += 1
        chunk.posts.append(result)
        chunk.files.append(self.name)
        chunk.characters += len(result.text)
        if isinstance(row, Row) and (column := mangled_id_column(row.fields, reading)):
            chunk.tally.mangled_id_columns[column] = self.name

    def verdict(self) -> str | None:
        borne = max(BROKEN_RECORDS_BORNE, BROKEN_SHARE_BORNE * self.records)
        if not self.broken or (self.broken <= borne and self.broken < self.records):
            return None
        line, _, cause = self.problems[0]
        return f"{self.broken:,} of {self.records:,} records are broken, as at line {line}: {cause}"

    def close(self, tally: Tally, fault: str | None) -> None:
        if self.problems:
            tally.problems[self.name] = self.problems
        if fault:
            tally.set_aside[self.name] = without_surrogates(fault)
            tally.skipped["file_set_aside"] += self.posts
