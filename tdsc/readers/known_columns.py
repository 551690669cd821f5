"""The names under which a file of no known tool may have a post's text, time, id and author."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from tdsc.readers.comment_columns import (
    COMMENT_NAMES,
    ONLY_A_COMMENT_HAS,
    has_own_id_or_time,
    is_comment,
)
from tdsc.readers.formats.column_lookup import (
    find_columns,
    first_value,
    has_column,
    may_have_column,
)
from tdsc.readers.platforms.base import Field
from tdsc.readers.platforms.registry import columns_for


class KnownNames(NamedTuple):
    """The column names for one of text, time, id and author, each group with the best first."""

    usual: tuple[str, ...]
    """The names that can mean nothing else, such as the platforms' own, and then the plain ones."""
    plain: tuple[str, ...]
    """Names that any table may use, so that only the values can choose between two of them."""
    last_resort: tuple[str, ...]
    """Names that often mean something else, and count only in a row with no usual name."""


def _names(field: Field, plain: str, last_resort: str = "", first: str = "") -> KnownNames:
    """Build the names of a field from lists that are separated by spaces, and the platforms'."""
    usual = (*first.split(), *columns_for(field), *plain.split())
    return KnownNames(usual, tuple(plain.split()), tuple(last_resort.split()))


KNOWN_NAMES: dict[str, KnownNames] = {
    "text": _names(
        "text",
        plain="text tweet_text post_text raw_content content tweet body message post",
        last_resort="text_content tweet_content post_content post_message message_text "
        "caption video_description comment",
    ),
    "time": _names(
        "time",
        plain="created_at tweet_created_at timestamp datetime posted_at published_at created date "
        "tweet_created created_time creation_date post_date tweet_date time create_time "
        "creation_time date_posted unix_timestamp timestamp_utc created_at_utc datetime_utc "
        "date_utc utc_time",
        last_resort="created_date date_created post_created post_created_at published "
        "published_date publish_date publish_time post_time taken_at taken_at_timestamp "
        "create_time_iso created_timestamp date_published post_datetime post_timestamp "
        "message_date tweet_datetime tweet_time tweet_timestamp pubdate",
    ),
    "id": _names("id", plain="post_id id", last_resort="uri"),
    "author": _names(
        "author",
        first="author_id",
        plain="author user username user_screen_name screen_name handle user_name account "
        "user.screen_name user.username author.username author.handle author_username "
        "user_username author_handle from_user author_name author_display_name "
        "author_meta.name owner_username sender_id sender",
    ),
}
FIELDS = tuple(KNOWN_NAMES)

LINKS_ON_THE_PLATFORM = (
    *("tweet_url", "status_url", "tweet_link", "comment_url", "permalink"),
    *("post_url", "post_link", "web_video_url"),
)
"""Names of a column with a link to the post itself or to its thread."""
LINK_NAMES = (*LINKS_ON_THE_PLATFORM, "url", "link")
"""Names of a column with such a link, or with one that the post shares."""


class NamesToTry(NamedTuple):
    """The names under which a row may have one field, the best first."""

    names: tuple[str, ...]
    competing: tuple[str, ...] = ()
    """Those that do not by themselves make a column the right one."""


def names_to_try(field: str, fields: dict[str, Any]) -> NamesToTry:
    """Return the known names under which a row may have its text, time, id or author."""
    by_columns = _names_by_columns_alone(field, tuple(fields))
    if by_columns:
        return by_columns
    if is_comment(fields) or _may_be_comment(fields):
        return _names_beside_a_comment(field, fields)
    return _names_of_a_post(field, fields)


@lru_cache(maxsize=4096)
def _names_by_columns_alone(field: str, columns: tuple[str, ...]) -> NamesToTry | None:
    """Return the names to try in every row with these columns, or None if its values may matter.

    They do if it may be a comment, or may have a usual name only inside an object.
    """
    if find_columns(columns, (*ONLY_A_COMMENT_HAS, "comment")):
        return None
    usual = KNOWN_NAMES[field].usual
    if not find_columns(columns, usual) and any(may_have_column(columns, name) for name in usual):
        return None
    return _names_of_a_post(field, dict.fromkeys(columns))


def _names_of_a_post(field: str, fields: dict[str, Any]) -> NamesToTry:
    """Return the names to try in a row that has no comment."""
    names = KNOWN_NAMES[field]
    if not names.last_resort or has_column(fields, names.usual):
        return NamesToTry(names.usual, names.plain)
    return NamesToTry(names.last_resort)


def _may_be_comment(fields: dict[str, Any]) -> bool:
    """Return whether a row has a `comment`, and no other text than one such as `post_text`."""
    if first_value(fields, ("comment",)) is None:
        return False
    others = _without_those_of_a_thread(KNOWN_NAMES["text"].usual)
    return not has_column(fields, (*others, "caption"))


def _names_beside_a_comment(field: str, fields: dict[str, Any]) -> NamesToTry:
    """Return the names to try for a row's comment.

    A name such as `post_date` is then the thread's.
    """
    names, own = KNOWN_NAMES[field], COMMENT_NAMES[field]
    others = _without_those_of_a_thread(names.usual)
    if field == "text":
        return _texts_beside_a_comment(fields, others if is_comment(fields) else names.usual)
    if has_column(fields, own):
        return NamesToTry(own)
    if has_column(fields, others):
        return NamesToTry(others, names.plain)
    return NamesToTry(_without_those_of_a_thread(names.last_resort))


def _texts_beside_a_comment(fields: dict[str, Any], others: tuple[str, ...]) -> NamesToTry:
    """Return the names to try for a comment's text.

    A plain `text` beside it may be either post's, unless the comment has its own id or time.
    """
    own = COMMENT_NAMES["text"]
    if str(first_value(fields, ("comments",))).isdigit():  # it counts them
        own = tuple(name for name in own if name != "comments")
    if not has_column(fields, own):
        usual = KNOWN_NAMES["text"].usual
        return NamesToTry(
            others if has_column(fields, others) else usual, KNOWN_NAMES["text"].plain
        )
    return NamesToTry(own) if has_own_id_or_time(fields) else NamesToTry((*own, *others), own)


@cache
def _without_those_of_a_thread(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in names if not name.startswith("post"))
