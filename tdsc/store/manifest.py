"""manifest.json: the size and hash of each of a store's files, and what each day holds."""

import hashlib
from collections.abc import Callable
from typing import BinaryIO, NamedTuple, Self

from pydantic import BaseModel

from tdsc.records import RULES_VERSION

_BYTES_IN_A_BLOCK = 4 * 2**20


class Digest(NamedTuple):
    """A file's size in bytes, and the hash of its content in hexadecimal."""

    size: int
    sha256: str

    @classmethod
    def of(cls, content: bytes) -> Self:
        """Return the digest of a file with this content."""
        return cls(len(content), hashlib.sha256(content).hexdigest())

    @classmethod
    def of_stream(cls, file: BinaryIO, on_block: Callable[[bytes], object] | None = None) -> Self:
        """Read an open file to its end and return its digest. `on_block` gets each block read."""
        size = 0
        sha256 = hashlib.sha256()
        while block := file.read(_BYTES_IN_A_BLOCK):
            size += len(block)
            sha256.update(block)
            if on_block:
                on_block(block)
        return cls(size, sha256.hexdigest())


class Day(NamedTuple):
    """A day's entry in the manifest: its number of `posts`, and the `rules` that read them.

    `rules` lists each version of tdsc's rules for reading and matching posts that any was read
    under.
    """

    posts: int
    rules: list[int]


class Manifest(BaseModel):
    """The list of a store's files, each with its size and hash, and of its days.

    `days` includes those with no posts, whose records are all duplicates of another day's posts.
    """

    files: dict[str, Digest] = {}
    days: dict[str, Day] = {}

    def day(self, name: str) -> Day:
        """Return a day's entry, or one with no posts if the store lacks that day."""
        return self.days.get(name, Day(posts=0, rules=[]))

    @property
    def has_older_rules(self) -> bool:
        """Return whether any post was read under another version of tdsc's reading rules."""
        return any(day.rules != [RULES_VERSION] for day in self.days.values() if day.posts)

    def days_of_new_rules(self) -> list[str]:
        """Return the days on which the version of tdsc's rules for reading posts changes.

        A series may shift on such a day. Each day is compared with the last one before it that has
        posts. The first day is among them only if it mixes two versions.
        """
        days = [(name, day.rules) for name, day in sorted(self.days.items()) if day.posts]
        if not days:
            return []
        _, first_rules = days[0]
        rules_before = first_rules[:1]
        changes = []
        for name, rules in days:
            if rules != rules_before:
                changes.append(name)
            rules_before = rules
        return changes
