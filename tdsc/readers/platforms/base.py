"""The base class of a platform, in which every part but `name` may be left out.

The methods get every record of every input as it was parsed, nested and unchecked, so they must not
raise on one of another shape. Patterns are regular expressions.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, ClassVar, Literal, NamedTuple

from tdsc.readers.formats.rows import BadRow, ReadMember, Row
from tdsc.readers.tools import Tool

_MAX_GAP_TO_TIME_IN_ID = timedelta(days=2)  # allows for a wrong zone, or no time of day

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
    """What a platform or a tool's entry has worked out about a post, and no column simply holds.

    For the text, time, id and author, None leaves the value to the columns, and "" says that the
    post has none.
    """

    platform: str | None = None
    text: str | None = None
    time: Any = None
    id: str | None = None
    author: Any = None
    other_ids: tuple[str, ...] = ()
    """Further ids by which a notice or a link may name the post. The last may give its link."""
    edited: str | None = None
    """For an edited post, any string that sorts its edits by time."""
    is_id_confirmed: bool = False
    """Whether the record shows that the id is the platform's, even if it is like a row number."""
    original_ids: tuple[str, ...] = ()
    """Each id of the post that a repost repeats."""
    is_repost: bool = False
    is_deleted: bool = False
    """Whether the record is a deletion notice too."""
    is_private: bool = False
    """Whether it is a message between two people, which came with an export of public posts."""
    is_in_private_group: bool = False
    """Whether it is of a closed group, which came with the export of a whole account."""
    is_time_rough: bool = False
    """Whether the time is an estimate from words such as "3 weeks ago"."""
    author_language: str | None = None
    """The record's `language`, if that is only a setting of its author and no detector's tag."""
    tool: Tool | None = None
    """The layout of the known tool that wrote the record."""


class Platform:
    """How to recognise and read the records of one platform."""

    name: ClassVar[str]
    """Its name, as the `platform` column of a store has it."""

    columns: ClassVar[Mapping[Field, str]] = {}
    """Its own columns for a field, separated by spaces, the best first. `a.b` is b inside a."""

    marks: ClassVar[str] = ""
    """Columns, separated by spaces, of which a record must have one to be shown to `known`."""

    page_keys: ClassVar[str] = ""
    """Keys, separated by spaces, of which a record must have one to be shown to `posts_in`.

    They only save time. With none, every record is shown.
    """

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
    """Whether `posts_in` goes by keys such as `data`, which a user's own table may have too.

    It is then not asked about a record that has a text and a time.
    """

    max_delay_after_id: ClassVar[timedelta] = timedelta(seconds=2)
    """How much later than the time inside its id a post is usually dated."""

    has_common_ids: ClassVar[bool] = False
    """Whether its ids look like other platforms', so that one alone gives no link."""

    shares_author_keys: ClassVar[bool] = False
    """Whether its authors are hashed without the platform's name. Leave it false for a new one.

    Released stores hash the authors of Twitter and Bluesky that way.
    """

    def is_own(self, fields: dict[str, Any], post_id: str, created_at: datetime) -> bool:
        """Return whether a post is from this platform, going by its fields or its id.

        By default it is if its id holds a time within two days of the post's.
        """
        in_id = self.time_in_id(post_id)
        return in_id is not None and abs(in_id - created_at) < _MAX_GAP_TO_TIME_IN_ID

    def known(self, fields: dict[str, Any]) -> Known | None:
        """Work out the values of a post that no column simply holds, such as a text from HTML.

        Return None if the record is not a post of this platform. It runs after `posts_in`, on
        records that have one of the columns listed in `marks`.
        """
        return None

    def from_parts(self, title: str, body: str, post_id: str, thread: str | None) -> Known:
        """Work out a post's text and ids from the parts that a tool's export has in columns.

        `thread` is the id or the link of what a comment stands under, and None for a post that
        stands alone. A comment gets a second id, THREAD/COMMENT, because a link to it needs both.
        """
        text = f"{title}\n\n{body}" if title and body else title or body
        if thread is None or not post_id:
            return Known(text=text, id=post_id)
        thread_id = (self.id_in_link(thread) or "") if "/" in thread else thread
        return Known(text=text, id=post_id, other_ids=(f"{thread_id}/{post_id}",))

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        """Return the posts inside a record that is one of this platform's API pages or events.

        Return [] for a notice, which is a record with no post, such as an error or a deletion.
        Return None for any other record, a single post included.

        It may rebuild a post under the usual column names. What it returns is unpacked in turn.
        """
        return None

    def is_long_list(self, before: dict[str, Any], key: str) -> bool:
        """Return whether `key` leads to any number of posts, in an export that is one JSON object.

        Such a list may be read an item at a time, and `posts_in` then gets one post at a time.
        `before` has the object's values that precede the key, other than lists and objects.
        """
        return False

    def rows_in_zip(self, names: Sequence[str], read: ReadMember) -> Iterator[Row | BadRow] | None:
        """Return the records of a zip if it is this platform's archive, or else None.

        `names` are those of the files in the zip, and `read` gives the rows of one of them.
        """
        return None

    def rows_in_folder(self, name: str, read: ReadMember) -> Iterator[Row | BadRow] | None:
        """Return the records of a file from this platform's unzipped archive, or None for another.

        `read` takes the name of this file or one beside it, and gives nothing for a missing one.
        """
        return None

    def why_no_author(self, name: str, fields: dict[str, Any]) -> str | None:
        """Return why a post in the named file has no author, if no --author-column would help."""
        return None

    def why_no_posts(self, record: dict[str, Any]) -> str | None:
        """Return advice for the user on how to get posts, for a record that holds none, or None."""
        return None

    def completed(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Return a post's fields, with any values added that a column's name cannot reach.

        A value inside a list is one such. It runs after `posts_in`.
        """
        return fields

    def is_repost(self, text: str) -> bool:
        """Return whether the text alone shows a repost."""
        return bool(self.repost_mark and re.match(self.repost_mark, text))

    def deleted_id(self, record: dict[str, Any]) -> object:
        """Return the id of the post or account that a deletion notice names, or None."""
        return None

    def time_in_id(self, post_id: str) -> datetime | None:
        """Return any time inside an id, which is up to `max_delay_after_id` before its post's."""
        return None

    def id_in_other_exports(self, post_id: str) -> str | None:
        """Return the id that links and other tools have for a post with this one, if another."""
        return None

    def link_to(self, post_id: str) -> str | None:
        """Return the web address of a post if the id is of this platform's kind, or else None."""
        return None

    def id_in_link(self, text: str) -> str | None:
        """Return the id in the text's first link to a post of this platform, or None.

        This lets `tdsc purge` take links.
        """
        return None
