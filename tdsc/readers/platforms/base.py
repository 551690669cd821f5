"""The base class of a platform. Every part but `name` may be left out.

The methods get every record of every input as it was parsed, nested and unchecked, so they must not
raise on one of another shape. Patterns are regular expressions.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, Literal, NamedTuple

from tdsc.readers.formats.rows import BadRow, ReadMember, Row

Field = Literal[
    "text",
    "time",
    "id",
    "author",
    "handle",  # the name that reposts call an author by, where "author" is an account's number
    "original",  # an object that only a repost has; to score its text, list that first in "text"
    "original_id",  # marks a repost too, and lets a purge of the original find it
    "versions",  # the ids of an edited post's versions, the first one first
    "server_time",  # stands in for a time that the author's program got wrong
    "author_languages",  # what the author has set, used if the text's language is unclear
]


class Known(NamedTuple):
    """What a platform has worked out about one of its posts, where no column simply holds it.

    For the text, time, id and author, None leaves the value to the columns, and "" says that the
    post has none.
    """

    platform: str | None = None
    text: str | None = None
    time: Any = None
    id: str | None = None
    author: Any = None
    other_ids: tuple[str, ...] = ()
    """Those that a notice or a link may name it by. The last may serve for its link."""
    edited: str | None = None
    """Any string that sorts its edits by time."""
    is_id_confirmed: bool = False
    """The record shows that the id is the platform's, even if it looks like a row number."""
    original_ids: tuple[str, ...] = ()
    """Each id of the post that a repost repeats."""
    is_repost: bool = False
    is_deleted: bool = False
    """The record is a deletion notice too."""
    is_private: bool = False
    """A message between two people, which came along with an export of public posts."""
    is_time_rough: bool = False
    author_language: str | None = None
    """Given if the record's `language` is only a setting of its author."""


class Platform:
    name: ClassVar[str]
    """As the `platform` column of a store has it."""

    columns: ClassVar[Mapping[Field, str]] = {}
    """Its own columns for a field, separated by spaces, the best first. `a.b` is b inside a."""

    marks: ClassVar[str] = ""
    """Columns, separated by spaces, of which a record must have one to be shown to `known`."""

    other_names: ClassVar[str] = ""
    """A pattern for a whole value, in lower case, by which a `platform` column may call it."""

    file_names: ClassVar[str] = ""
    """A pattern to search for in the names of its files, if they have an unusual suffix."""

    repost_mark: ClassVar[str] = ""
    """A pattern for the words with which a repost's text starts. Its last word names the author."""

    id_shape: ClassVar[str] = ""
    """A pattern for a whole id of its own, which no row number fits. Long ids need none."""

    id_prefix: ClassVar[str] = ""
    """What `known` puts before some ids, and a list of ids to purge may leave out."""

    account_in_id: ClassVar[str] = ""
    """A pattern for the start of an id that names its account, which a notice may delete."""

    has_common_keys: ClassVar[bool] = False
    """Whether `posts_in` goes by keys such as `data`, and so yields to a row with text and time."""

    shares_author_keys: ClassVar[bool] = False
    """Leave it false. Released stores hash Twitter's and Bluesky's authors with no platform."""

    def is_own(self, fields: dict[str, Any], post_id: str, created_at: datetime) -> bool:
        """Whether a post is this platform's, going by its fields or its id."""
        return False

    def known(self, fields: dict[str, Any]) -> Known | None:
        """What it makes of one of its own posts, and None for any other. Runs after `posts_in`."""
        return None

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        """The posts in one of its pages or events, [] for a notice, and None for any other record.

        It may rebuild a post under the usual column names. What it gives is unpacked in turn.
        """
        return None

    def is_long_list(self, before: dict[str, Any], key: str) -> bool:
        """Whether, in an export that is one JSON object, `key` leads to any number of posts.

        `before` has the plain values that precede it. `posts_in` may then get one post at a time.
        """
        return False

    def rows_in_zip(self, names: Sequence[str], read: ReadMember) -> Iterator[Row | BadRow] | None:
        """The records in a zip that has these files, if it is an archive of this platform."""
        return None

    def rows_in_folder(self, name: str, read: ReadMember) -> Iterator[Row | BadRow] | None:
        """The records of a file, if it is one of its archive's, unzipped.

        `read` takes the name of this file or one beside it, and gives nothing for a missing one.
        """
        return None

    def why_no_author(self, name: str, fields: dict[str, Any]) -> str | None:
        """Why a post in the file of this name has no author, if no --author-column would help."""
        return None

    def why_no_posts(self, record: dict[str, Any]) -> str | None:
        """How to get posts, for a record of which `posts_in` gives none."""
        return None

    def completed(self, fields: dict[str, Any]) -> dict[str, Any]:
        """A post's fields, with any added that `columns` cannot reach. Runs after `posts_in`."""
        return fields

    def is_repost(self, text: str) -> bool:
        """Whether the text alone shows a repost."""
        return bool(self.repost_mark and re.match(self.repost_mark, text))

    def deleted_id(self, record: dict[str, Any]) -> object:
        """The id of the post or the account that a notice deletes, or None."""
        return None

    def time_in_id(self, post_id: object) -> datetime | None:
        """The time of a post, if its id holds that."""
        return None

    def link_to(self, post_id: str) -> str | None:
        """The address of a post, if the id is of this platform's kind."""
        return None

    def id_in_link(self, text: str) -> str | None:
        """The id in the first link to one of its posts, so that `tdsc purge` takes links."""
        return None
