"""The values that pass between layers. Offsets count code points in the text as it was given."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

LABELS = ("negative", "neutral", "positive")
"""The classes, in the order of every probability vector. A numeric label indexes this."""

SHIPPED_MODELS = ("default", "accurate", "fast")
HUB_PREFIX = "hf:"
"""Of a bundle on the Hugging Face Hub."""

MAX_TEXT_LENGTH = 1_000_000
MAX_MENTIONS = 10_000

RULES_VERSION = 3
"""Raise it with any change to how posts are read or matched that can shift a store's series."""

Span = tuple[int, int]

TargetKind = Literal["actor", "place", "topic"]
"""All that a blind model is told of who or what a target is. An actor is a person or a group."""

MentionRow = tuple[str, str, str, int, int, str, float, float, float]
"""The columns of a store's `mentions` from `target` on."""


@dataclass(frozen=True, slots=True)
class Mention:
    """A span of a text that names a target, and the sentiment toward that target."""

    text: str
    start: int
    end: int
    target: str
    label: str
    p_negative: float
    p_neutral: float
    p_positive: float


class Hashes(NamedTuple):
    """What a store keeps in place of a post's author. `RECORDS` describes the fields."""

    author_key: str
    alias_key: str | None
    author_is_number: bool | None
    author_length: int | None
    record_hash: str


class Post(NamedTuple):
    """`day` is YYYY-MM-DD in the store's time zone. `kept` holds the user's chosen columns.

    Id and time are the first version's. `edit_ids` names each later version, up to this one.
    `original_ids` are the ids of the post that a retweet repeats.
    `rounded_id` is the id as written, if it may have lost digits. For one like 6.29697E+17,
    `post_id` is derived. An id `is_confirmed` if the record shows that its platform gave it out.
    `handle` is given where the `author` is an account's number.
    `utc_offset` is in minutes, and None for a time that was written with no zone.
    A post that comes from a store has `hashes` in place of an author, and keeps its `places`.
    """

    post_id: str
    created_at: datetime
    day: str
    author: str
    text: str
    is_retweet: bool
    kept: list[str | None]
    edit_ids: list[str]
    platform: str | None = None
    language: str | None = None
    original_ids: Sequence[str] = ()
    rounded_id: str | None = None
    is_confirmed: bool = False
    handle: str = ""
    utc_offset: int | None = 0
    time_precision: str | None = "second"
    hashes: Hashes | None = None
    places: list[int] | None = None


class OpenLine(NamedTuple):
    """A file's last row, which no line break ended, and the record that was made of it.

    `length` is that of its last field, and `fields_hash` is of all its fields. `fingerprint` is the
    hash of the record's hash, as the ledger outlasts a purge.
    """

    line: int
    length: int
    fields_hash: str
    fingerprint: str
    created_at: datetime
    day: str


def short_hash(text: str, key: bytes = b"") -> str:
    return hashlib.blake2b(text.encode(), key=key, digest_size=12).hexdigest()


def text_hash(text: str) -> str:
    """Hash a text. Outer spaces and the kind of line break do not count, as exports change them."""
    return short_hash(text.strip().replace("\r\n", "\n"))


def record_hash(post_id: str, author: str, text: str) -> str:
    return short_hash(json.dumps([post_id, author, text]))


class Entity(NamedTuple):
    """A typed span, as a recogniser or an entity corpus gives it."""

    start: int
    end: int
    type: str


class TargetSpan(NamedTuple):
    """A mention as a model is given it: its offsets, and its target's kind and name if known."""

    start: int
    end: int
    kind: TargetKind | None = None
    target: str | None = None


class Example(NamedTuple):
    """One labelled target of a text, with each place where the corpus marks it."""

    text: str
    spans: tuple[Span, ...]
    label: int
    kind: TargetKind | None = None

    @property
    def target_spans(self) -> list[TargetSpan]:
        """Its spans for a model, which is told that they all name one target."""
        target = self.text[slice(*self.spans[0])] if self.spans else None
        return [TargetSpan(start, end, self.kind, target) for start, end in self.spans]


class Passage(NamedTuple):
    """A text with one label for the whole of it."""

    text: str
    label: int
