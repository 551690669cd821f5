"""The values that pass between layers. Offsets count code points in the text as it was given."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

LABELS = ("negative", "neutral", "positive")
"""The classes, in the order of every probability vector. A numeric label indexes this."""

MAX_TEXT_LENGTH = 1_000_000

Span = tuple[int, int]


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


class Post(NamedTuple):
    """`day` is YYYY-MM-DD in the store's time zone. `kept` holds the user's chosen columns.

    Id and time are the first version's. `edit_ids` names each later version, up to this one.
    """

    post_id: str
    created_at: datetime
    day: str
    author: str
    text: str
    is_retweet: bool
    kept: list[str | None]
    edit_ids: list[str]


class Entity(NamedTuple):
    """A typed span, as a recogniser or an entity corpus gives it."""

    start: int
    end: int
    type: str


class Example(NamedTuple):
    """One labelled target of a text, with each place where the corpus marks it."""

    text: str
    spans: tuple[Span, ...]
    label: int


class Passage(NamedTuple):
    """A text with one label for the whole of it."""

    text: str
    label: int
