"""The values that pass between layers. Offsets count code points in the text as it was given."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

LABELS = ("negative", "neutral", "positive")
"""The classes, in the order of every probability vector. A numeric label indexes this."""

SHIPPED_MODELS = ("default", "accurate", "multilingual", "fast")
MULTILINGUAL_LANGUAGES = ("de", "en", "es", "fr", "it", "pt")
"""The languages of the model and the entity recogniser that are named `multilingual`."""
HUB_PREFIX = "hf:"
"""Starts the name of a bundle that is on the Hugging Face Hub."""

MAX_TEXT_LENGTH = 1_000_000  # characters in one post
MAX_MENTIONS = 10_000  # in one post

RULES_VERSION = 3
"""Raise it with any change to how posts are read or matched that can shift a store's series."""

Span = tuple[int, int]
"""The offsets of a first character and of the one after the last."""

TargetKind = Literal["actor", "place", "topic"]
"""What sort of thing a target is. An actor is a person or a group.

A blind model, from which names are hidden, is told no more than this of a target.
"""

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
    """The hashes, and facts about the author's name, that a store keeps in place of that name.

    `RECORDS`, in identity/record_columns.py, lists the columns that these fields fill.
    """

    author_key: str
    alias_key: str | None
    author_is_number: bool | None
    author_length: int | None
    record_hash: str


class Post(NamedTuple):
    """One record of a post, as it was read from the input or from a store.

    - `post_id` and `created_at` are those of the post's first version.
    - `day` is YYYY-MM-DD in the store's time zone.
    - `kept` holds the values of the columns that the user chose to keep.
    - `edit_ids` has the id of each later version, up to this one.
    - `original_ids` are the ids of the post that a retweet repeats.
    - `rounded_id` is the id as written, if it may have lost digits. For one like 6.29697E+17,
      `post_id` is derived.
    - `is_confirmed` is true if the record shows that its platform gave out the id.
    - `handle` is set where `author` is an account's number.
    - `utc_offset` is in minutes, and None for a time that was written with no zone.
    - `time_precision` is "day", "minute" or "second", or "estimate" for a time that was worked out
      from "3 weeks ago". It is None if an old store did not note it.
    - `hashes` and `places` are set for a post that comes from a store. `hashes` then stands in for
      the author, and `places` tell it from identical rows (see identity/identical_rows.py).
    - `unrepaired_text` is the text as earlier releases read it, if that is not `text`.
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
    unrepaired_text: str | None = None


class OpenLine(NamedTuple):
    """A file's last row, which no line break ended, and so may not be completely written.

    - `line` is the row's line number, and `length` is the length of its last field.
    - `fields_hash` is a hash of all its fields.
    - `fingerprint` is a hash of the `record_hash` of the record that was made of the row. It is
      hashed again because the ledger, which keeps it, outlasts a purge.
    - `created_at` and `day` are that record's.
    """

    line: int
    length: int
    fields_hash: str
    fingerprint: str
    created_at: datetime
    day: str


def short_hash(text: str, key: bytes = b"") -> str:
    """Return a 96-bit hash of the text in hexadecimal, keyed if a key is given."""
    return hashlib.blake2b(text.encode(), key=key, digest_size=12).hexdigest()


def text_hash(text: str) -> str:
    """Hash a text. Outer spaces and the kind of line break do not count, as exports change them."""
    return short_hash(text.strip().replace("\r\n", "\n"))


def record_hash(post_id: str, author: str, text: str) -> str:
    """Hash a record's id, author and text together."""
    return short_hash(json.dumps([post_id, author, text]))


class Entity(NamedTuple):
    """A named entity's offsets and type, as a recogniser or an entity corpus gives them."""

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
    """A training or test example: one target in a text, the spans that name it, and its label."""

    text: str
    spans: tuple[Span, ...]
    label: int
    kind: TargetKind | None = None

    @property
    def target_spans(self) -> list[TargetSpan]:
        """Return its spans in the form that a model takes, all marked as naming one target."""
        target = self.text[slice(*self.spans[0])] if self.spans else None
        return [TargetSpan(start, end, self.kind, target) for start, end in self.spans]


class Passage(NamedTuple):
    """A text with one label for the whole of it."""

    text: str
    label: int
