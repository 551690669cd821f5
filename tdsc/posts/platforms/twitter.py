"""Twitter, now X: API v1.1 and v2 responses and streams, and the account archive."""

from datetime import UTC, datetime, timedelta
from typing import Any

NAME = "twitter"

_OWN_FIELDS = {"id_str", "retweeted_status", "extended_tweet", "edit_history_tweet_ids"}
_WRONG_ZONE_OR_NO_CLOCK = timedelta(days=2)
_V1_NOTICES = {"delete", "limit", "disconnect", "warning", "scrub_geo", "friends"}
_V1_NOTICES |= {"status_withheld", "user_withheld", "drop", "undrop", "tweet_edit"}
_V1_NOTICES |= {"user_delete", "user_undelete", "user_protect", "user_unprotect"}
_V1_NOTICES |= {"user_suspend", "user_unsuspend"}
_KEYS_OF_AN_ERROR = 3
_SNOWFLAKE_EPOCH = datetime(2010, 11, 4, 1, 42, 54, 657_000, tzinfo=UTC)


def posts_in(record: dict[str, Any]) -> list[Any] | None:
    match record:
        case {"data": list(posts)}:
            return _with_includes(posts, record.get("includes"))
        case {"data": dict(post)}:
            return _with_includes([post], record.get("includes"))
        case {"statuses": list(posts)} | {"results": list(posts)} | {"tweets": list(posts)}:
            return posts
        case {"tweet": dict(post)}:
            return [post]
        case {"id": _, "action": "delete" | "tweet_edit" | "scrub_geo"}:
            return []
        case {"meta": {"result_count": _}} | {"errors": list()} | {"code": int(), "message": _}:
            return []
        case {"title": _, "detail": _, "type": _}:
            return []
        case {"error": _} if len(record) <= _KEYS_OF_AN_ERROR:
            return []
    notices = _V1_NOTICES.intersection(record)
    return [] if any(isinstance(record[key], dict | list) for key in notices) else None


def is_own(fields: dict[str, Any], post_id: str, created_at: datetime) -> bool:
    """In a plain table, a tweet shows by an id that holds its time."""
    if not _OWN_FIELDS.isdisjoint(fields):
        return True
    in_id = time_in_id(post_id)
    return in_id is not None and abs(in_id - created_at) < _WRONG_ZONE_OR_NO_CLOCK


def deleted_id(record: dict[str, Any]) -> object:
    match record:
        case {"delete": {"status": dict(post)} | {"tweet": dict(post)}}:
            return post.get("id_str") or post.get("id")
        case {"data": dict(notice)}:
            return deleted_id(notice)
        case {"id": post_id, "action": "delete"} if record.get("reason") != "scrub_geo":
            return post_id
    return None


def retweeted(post: dict[str, Any]) -> dict[str, Any] | None:
    """A v2 retweet's reference to its original, which has the text if it was flattened."""
    references = post.get("referenced_tweets")
    for reference in references if isinstance(references, list) else []:
        if isinstance(reference, dict) and reference.get("type") == "retweeted":
            return reference
    return None


def time_in_id(post_id: object) -> datetime | None:
    """Since November 2010, an id's upper bits count milliseconds. `created_at` has seconds."""
    digits = str(post_id)
    if not (digits.isdecimal() and 15 <= len(digits) <= 19):
        return None
    return (_SNOWFLAKE_EPOCH + timedelta(milliseconds=int(digits) >> 22)).replace(microsecond=0)


def _with_includes(posts: list[Any], includes: Any) -> list[Any]:
    """Included posts are context: they give only a retweet's text and a first version's time."""
    included = includes.get("tweets") if isinstance(includes, dict) else None
    by_id = {
        str(post.get("id")): post
        for post in (included if isinstance(included, list) else [])
        if isinstance(post, dict)
    }
    for post in (post for post in posts if isinstance(post, dict)):
        if reference := retweeted(post):
            reference |= by_id.get(str(reference.get("id")), {})
        match post:
            case {"edit_history_tweet_ids": [first, *_]} if "created_at" in by_id.get(
                str(first), {}
            ):
                post["created_at"] = by_id[str(first)]["created_at"]
        if moment := time_in_id(post.get("id")):
            post.setdefault("created_at", moment)  # v2 sends it only on request
    return posts
