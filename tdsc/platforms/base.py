"""The base class of a platform. Every part but `name` and `is_own` may be left out."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, ClassVar, Literal

Field = Literal[
    "text",
    "time",
    "id",
    "author",
    "original",  # the object of the post that a repost repeats
    "original_id",
    "versions",  # the ids of an edited post's versions, the first one first
    "server_time",  # stands in for a time that the author's program got wrong
    "author_languages",  # a setting, which counts for less than the detector
]


class Platform:
    name: ClassVar[str]
    """As the `platform` column of a store has it."""

    columns: ClassVar[Mapping[Field, str]] = {}
    """Its own columns for a field, the best first and parted by spaces. `a.b` is b inside a."""

    other_names: ClassVar[str] = ""
    """A pattern for what else a file's `platform` column may call it, in lower case."""

    file_names: ClassVar[str] = ""
    """A pattern for the names of its files, if they have an unusual suffix."""

    handle_ending: ClassVar[str] = ""
    """A pattern for what may follow @name within one of its handles."""

    repost_mark: ClassVar[str] = ""
    """A pattern for the words with which a repost's text starts, and which name its source."""

    shares_author_keys: ClassVar[bool] = False
    """Whether released stores keyed its authors without its name. Never true for a new one."""

    has_small_ids: ClassVar[bool] = False
    """Whether an id such as 20 is one of its own, and no row number."""

    def is_own(self, fields: dict[str, Any], post_id: str, created_at: datetime) -> bool:
        """Whether a post is this platform's, going by its fields or its id."""
        raise NotImplementedError

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        """The posts in one of its pages or events, [] for a notice, and None for any other record.

        It may rebuild a post under the usual column names. What it gives is unpacked in turn.
        """
        return None

    def completed(self, fields: dict[str, Any]) -> dict[str, Any]:
        """A post's fields, with any added that `columns` could not reach."""
        return fields

    def is_repost(self, text: str) -> bool:
        """Whether the text alone shows a repost."""
        return bool(self.repost_mark and re.match(self.repost_mark, text))

    def deleted_id(self, record: dict[str, Any]) -> object:
        """The id of the post that a notice deletes, or None."""
        return None

    def time_in_id(self, post_id: object) -> datetime | None:
        """The time of a post, if its id holds that."""
        return None

    def link_to(self, post_id: str) -> str | None:
        """The address of a post, if the id is of this platform's kind."""
        return None

    def id_in_link(self, text: str) -> str | None:
        """The id in the first link to one of its posts."""
        return None
