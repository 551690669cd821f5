"""Twitter, now X: API v1.1 and v2 responses and streams, the archive, and browser captures."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar

from tdsc.readers.formats.rows import BadRow, ReadMember, Row, first_value
from tdsc.readers.platforms.base import Field, Platform
from tdsc.readers.platforms.twitter_archive import UNZIPPED, archived_tweets, unzipped_tweets

_WHOLE_TEXT = "note_tweet.text note_post.text extended_tweet.full_text full_text"
_TEXT_OF_ORIGINAL = " ".join(f"retweeted_status.{name}" for name in f"{_WHOLE_TEXT} text".split())
_LINK = re.compile(r"https?://\S+/status(?:es)?/(\d+)")
_OWN_FIELDS = {"id_str", "retweeted_status", "extended_tweet", "edit_history_tweet_ids"}
_OWN_FIELDS |= {"referenced_posts", "note_post"}
_WRONG_ZONE_OR_NO_CLOCK = timedelta(days=2)
_V1_NOTICES = {"delete", "limit", "disconnect", "warning", "scrub_geo", "friends"}
_V1_NOTICES |= {"status_withheld", "user_withheld", "drop", "undrop", "tweet_edit"}
_V1_NOTICES |= {"user_delete", "user_undelete", "user_protect", "user_unprotect"}
_V1_NOTICES |= {"user_suspend", "user_unsuspend"}
_KEYS_OF_AN_ERROR = 3
_SNOWFLAKE_EPOCH = datetime(2010, 11, 4, 1, 42, 54, 657_000, tzinfo=UTC)


class Twitter(Platform):
    name = "twitter"
    columns: ClassVar[Mapping[Field, str]] = {
        "text": f"{_TEXT_OF_ORIGINAL} retweeted_tweet.raw_content retweeted_tweet.content "
        + _WHOLE_TEXT,
        "id": "tweet_id status_id id_str",
        "author": "user_id_str user_id user.id_str user.id author.id",
        "handle": "user.screen_name author.username user.username author_username",
        "original": "retweeted_status retweeted_tweet",
        "original_id": "retweeted_status.id_str retweeted_status.id retweeted_tweet.id "
        "referenced_tweets.retweeted.id referenced_posts.retweeted.id "
        "retweeted_status_id retweet_status_id retweet_id",
        "versions": "edit_history_tweet_ids edit_history_post_ids edit_history.edit_tweet_ids "
        "edit_info.edit.edit_control_initial.edit_tweet_ids edit_info.initial.edit_tweet_ids "
        "edit_state.edit_tweet_ids edit_control.edit_control_initial.edit_tweet_ids "
        "edit_control.edit_tweet_ids",
    }
    other_names = "x|twitter.*"
    # An archive's other .js files hold likes, followers and private messages.
    file_names = rf"{UNZIPPED.pattern}|\Atwitter-.*\.zip\Z"
    repost_mark = r"RT @\w+:"
    has_common_keys = True
    shares_author_keys = True

    def is_own(self, fields: dict[str, Any], post_id: str, created_at: datetime) -> bool:
        """In a plain table, a tweet shows by an id that holds its time."""
        if not _OWN_FIELDS.isdisjoint(fields):
            return True
        in_id = _time_in_id(post_id)
        return in_id is not None and abs(in_id - created_at) < _WRONG_ZONE_OR_NO_CLOCK

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        match record:
            case {"data": list(posts)}:
                return _with_includes(posts, record.get("includes"))
            case {"data": dict(post)}:
                return _with_includes([post], record.get("includes"))
            case {"statuses": list(posts)} | {"results": list(posts)} | {"tweets": list(posts)}:
                return posts
            case {"tweet": dict(post)}:
                return [post]
            case {"legacy": {"full_text": _}}:
                return [_from_web_app(record)]
            case {"__typename": "TweetTombstone" | "TweetUnavailable"}:
                return []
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

    def rows_in_zip(self, names: Sequence[str], read: ReadMember) -> Iterator[Row | BadRow] | None:
        return archived_tweets(names, read)

    def rows_in_folder(self, name: str, read: ReadMember) -> Iterator[Row | BadRow] | None:
        return unzipped_tweets(name, read)

    def why_no_author(self, name: str, fields: dict[str, Any]) -> str | None:
        if UNZIPPED.search(name):
            return "keep the archive's account.js beside this file, or give the zip"
        return None

    def completed(self, fields: dict[str, Any]) -> dict[str, Any]:
        original = _retweeted(fields)
        return fields if original is None else fields | {"retweeted_status": original}

    def is_repost(self, text: str) -> bool:
        return text.startswith("RT @")

    def deleted_id(self, record: dict[str, Any]) -> object:
        match record:
            case {"delete": {"status": dict(post)} | {"tweet": dict(post)}}:
                return post.get("id_str") or post.get("id")
            case {"data": dict(notice)}:
                return self.deleted_id(notice)
            case {"id": post_id, "action": "delete"} if record.get("reason") != "scrub_geo":
                return post_id
        return None

    def time_in_id(self, post_id: object) -> datetime | None:
        return _time_in_id(post_id)

    def link_to(self, post_id: str) -> str | None:
        return f"https://x.com/i/status/{post_id}" if _time_in_id(post_id) else None

    def id_in_link(self, text: str) -> str | None:
        return link[1] if (link := _LINK.search(text)) else None


def _retweeted(post: dict[str, Any]) -> dict[str, Any] | None:
    """A v2 retweet's reference to its original, which has the text if it was flattened."""
    references = post.get("referenced_tweets") or post.get("referenced_posts")
    for reference in references if isinstance(references, list) else []:
        if isinstance(reference, dict) and reference.get("type") == "retweeted":
            return reference
    return None


def _from_web_app(tweet: dict[str, Any]) -> dict[str, Any]:
    """A tweet of the site's own GraphQL API, as Zeeschuimer and 4CAT keep it, in v1.1's form."""
    post = {"id_str": tweet.get("rest_id")} | tweet["legacy"]
    post.pop("legacy", None)
    author = first_value(tweet, ("core.user_results.result", "user"))
    if isinstance(author, dict):
        profile: dict[str, Any] = {}
        for part in (author, author.get("legacy"), author.get("core")):
            profile |= part if isinstance(part, dict) else {}
        post["user"] = profile | {"id": None, "id_str": first_value(author, ("rest_id", "id_str"))}
    post["note_tweet"] = first_value(tweet, ("note_tweet.note_tweet_results.result",))
    post["edit_control"] = tweet.get("edit_control")
    match post.pop("retweeted_status_result", None):
        case {"result": {"tweet": {"legacy": dict()} as original}} | {
            "result": {"legacy": dict()} as original
        }:
            post["retweeted_status"] = _from_web_app(original)
    return post


def _time_in_id(post_id: object) -> datetime | None:
    """Since November 2010, an id's upper bits count milliseconds. `created_at` has seconds."""
    digits = str(post_id)
    if not (digits.isdecimal() and 15 <= len(digits) <= 19):
        return None
    return (_SNOWFLAKE_EPOCH + timedelta(milliseconds=int(digits) >> 22)).replace(microsecond=0)


def _with_includes(posts: list[Any], includes: Any) -> list[Any]:
    """Complete posts from their page's `includes`, which are only context and are not scored.

    Those give a retweet's text, a first version's time and an author's handle.
    """
    users = includes.get("users") if isinstance(includes, dict) else None
    handles = {
        str(user.get("id")): user.get("username")
        for user in (users if isinstance(users, list) else [])
        if isinstance(user, dict)
    }
    included = first_value(includes, ("tweets", "posts")) if isinstance(includes, dict) else None
    by_id = {
        str(post.get("id")): post
        for post in (included if isinstance(included, list) else [])
        if isinstance(post, dict)
    }
    for post in (post for post in posts if isinstance(post, dict)):
        if reference := _retweeted(post):
            reference |= by_id.get(str(reference.get("id")), {})
        match post.get("edit_history_tweet_ids") or post.get("edit_history_post_ids"):
            case [first, *_] if "created_at" in by_id.get(str(first), {}):
                post["created_at"] = by_id[str(first)]["created_at"]
        if handle := handles.get(str(post.get("author_id"))):
            post["author_username"] = handle
        if moment := _time_in_id(post.get("id")):
            post.setdefault("created_at", moment)  # v2 sends it only on request
    return posts
