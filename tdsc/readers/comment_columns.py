"""The names of a comment's own columns, in a table whose rows may describe the thread as well."""

from typing import Any

from tdsc.readers.formats.column_lookup import first_value

_WORDS_FOR_A_FIELD = {
    "text": "text body content message",
    "time": "created_utc created_at created_time timestamp published_at datetime created date time",
    "id": "id",
    "author": "author_id user_id author user username author_name user_name",
}


def _names_with(kind: str, field: str) -> tuple[str, ...]:
    """Return the names of a comment's or a reply's field, such as comment_id and id_comment."""
    words = _WORDS_FOR_A_FIELD[field].split()
    return (*(f"{kind}_{word}" for word in words), *(f"{word}_{kind}" for word in words))


_TEXT = (*_names_with("comment", "text"), *_names_with("reply", "text"))
_TIME = (*_names_with("comment", "time"), "commented_at", *_names_with("reply", "time"))
_AUTHOR = (*_names_with("comment", "author"), "commenter_id", "commenter", "commenter_name")

COMMENT_NAMES = {
    "text": (*_TEXT, "comment", "comments"),
    "time": _TIME,
    "id": (*_names_with("comment", "id"), *_names_with("reply", "id")),
    "author": (*_AUTHOR, *_names_with("reply", "author")),
}
"""For each field, the names that are the comment's own once the row is known to have one."""

# By themselves, `comment` may be a note, and `reply_id` or `reply_user` what a post replies to.
ONLY_A_COMMENT_HAS = (*_names_with("comment", "id"), *_TEXT, *_TIME, *_AUTHOR)
_SET_A_COMMENT_APART = (*_names_with("comment", "id"), *_TIME)


def is_comment(fields: dict[str, Any]) -> bool:
    """Return whether a row has a comment, as it has a value such as `comment_id`."""
    return first_value(fields, ONLY_A_COMMENT_HAS) is not None


def has_own_id_or_time(fields: dict[str, Any]) -> bool:
    """Return whether a row fills a column named for the comment's id or time, like comment_id.

    A plain `id` or `date` does not count, as it may be that of the thread.
    """
    return first_value(fields, _SET_A_COMMENT_APART) is not None
