"""Twitter, now X: API v1.1 and v2 responses and streams, the archive, and browser captures."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, ClassVar

from tdsc.readers.formats.column_lookup import first_value
from tdsc.readers.formats.objects_as_text import as_object
from tdsc.readers.formats.rows import BadRow, ReadMember, Row
from tdsc.readers.platforms.base import Field, Platform
from tdsc.readers.platforms.twitter_archive import FILE_OF_TWEETS, archived_tweets, unzipped_tweets

_WHOLE_TEXT_COLUMNS = "note_tweet.text note_post.text extended_tweet.full_text full_text"
_TEXT_OF_ORIGINAL = " ".join(
    f"retweeted_status.{name}" for name in f"{_WHOLE_TEXT_COLUMNS} text".split()
)
_LINK = re.compile(r"(?:https?://|\b(?:twitter|x)\.com)(?!truthsocial)\S*/status(?:es)?/(\d+)")
_KEYS_OF_TWEETS = {"id_str", "retweeted_status", "extended_tweet", "edit_history_tweet_ids"}
_KEYS_OF_TWEETS |= {"referenced_posts", "note_post"}
_NOTICES = {"delete", "limit", "disconnect", "warning", "scrub_geo", "friends"}
_NOTICES |= {"status_withheld", "user_withheld", "drop", "undrop", "tweet_edit"}
_NOTICES |= {"user_delete", "user_undelete", "user_protect", "user_unprotect"}
_NOTICES |= {"user_suspend", "user_unsuspend", "withheld", "user_profile_modification"}
_NAME_OF_A_TIME = re.compile("creat|time|date", re.IGNORECASE)
_MAX_KEYS_OF_AN_ERROR = 3
_EPOCH_IN_MILLISECONDS = 1_288_834_974_657


class Twitter(Platform):
    """The platform Twitter, now X."""

    name = "twitter"
    page_keys = (
        "data statuses results tweets tweet legacy __typename action meta errors code detail error "
        + " ".join(_NOTICES)
    )
    columns: ClassVar[Mapping[Field, str]] = {
        "text": f"{_TEXT_OF_ORIGINAL} retweeted_tweet.raw_content retweeted_tweet.content "
        + _WHOLE_TEXT_COLUMNS,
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
    file_names = rf"{FILE_OF_TWEETS.pattern}|\Atwitter-.*\.zip\Z"
    repost_mark = r"RT @\w+:"
    has_common_keys = True
    shares_author_keys = True

    def is_own(self, fields: dict[str, Any], post_id: str, created_at: datetime) -> bool:
        """Return whether a post is a tweet, by a key that only tweets have or by its id.

        A tweet's id encodes its time, which must be within two days of the post's. In a plain
        table, only the id shows that a row is a tweet.
        """
        has_key_of_a_tweet = not _KEYS_OF_TWEETS.isdisjoint(fields)
        return has_key_of_a_tweet or super().is_own(fields, post_id, created_at)

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        """Return the tweets inside an API response, an archive's record or a browser's capture.

        Return [] for a record with no tweet, such as an error, an empty page or a compliance event.
        Return None for any other record.
        """
        match record:
            case {"data": list(posts)}:
                return _complete_from_includes(posts, record.get("includes"))
            case {"data": dict(post)}:
                return _complete_from_includes([post], record.get("includes"))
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
            case {"error": _} if len(record) <= _MAX_KEYS_OF_AN_ERROR:
                return []
        notices = _NOTICES.intersection(record)
        return [] if any(isinstance(record[key], dict | list) for key in notices) else None

    def rows_in_zip(self, names: Sequence[str], read: ReadMember) -> Iterator[Row | BadRow] | None:
        """Return the tweets in a zip, or None if its files' names show that it is no X archive."""
        return archived_tweets(names, read)

    def rows_in_folder(self, name: str, read: ReadMember) -> Iterator[Row | BadRow] | None:
        """Return the tweets in a file of an unzipped X archive, or None for any other file."""
        return unzipped_tweets(name, read)

    def why_no_author(self, name: str, fields: dict[str, Any]) -> str | None:
        """Return advice on where the author is if the file is an archive's tweets.js, or None."""
        if FILE_OF_TWEETS.search(name):
            return "keep the archive's account.js beside this file, or give the zip"
        return None

    def completed(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Return a post's fields, with the original of an API v2 retweet as `retweeted_status`.

        That is where API v1.1 has it, so the same column names serve for both.
        """
        original = _reference_to_original(fields)
        return fields if original is None else fields | {"retweeted_status": original}

    def is_repost(self, text: str) -> bool:
        """Return whether the text starts as a retweet does, with "RT @"."""
        return text.startswith("RT @")

    def deleted_id(self, record: dict[str, Any]) -> object:
        """Return the id of the tweet that a stream's notice or compliance job deletes, or None."""
        match record:
            case {"delete": {"status": dict(post)} | {"tweet": dict(post)}}:
                return post.get("id_str") or post.get("id")
            case {"data": dict(notice)}:
                return self.deleted_id(notice)
            case {"id": post_id, "action": "delete"} if record.get("reason") != "scrub_geo":
                return post_id
        return None

    def time_in_id(self, post_id: str) -> datetime | None:
        """Return the time that a tweet's id encodes, or None for any other id."""
        return _time_in_snowflake(post_id)

    def link_to(self, post_id: str) -> str | None:
        """Return the tweet's address on x.com, or None if the id is not a tweet's."""
        return f"https://x.com/i/status/{post_id}" if _time_in_snowflake(post_id) else None

    def id_in_link(self, text: str) -> str | None:
        """Return the id in the text's first link to a tweet, or None."""
        link = _LINK.search(text)
        return link[1] if link else None


def _reference_to_original(post: dict[str, Any]) -> dict[str, Any] | None:
    """Return a v2 retweet's reference to its original, or None if the post is no retweet.

    The reference has the original's text if the response was flattened.
    """
    references = as_object(post.get("referenced_tweets") or post.get("referenced_posts"))
    for reference in references if isinstance(references, list) else []:
        if isinstance(reference, dict) and reference.get("type") == "retweeted":
            return reference
    return None


def _from_web_app(tweet: dict[str, Any]) -> dict[str, Any]:
    """Convert a tweet of the site's own GraphQL API to the form of API v1.1.

    Zeeschuimer and 4CAT keep tweets as the GraphQL API gives them.
    """
    post = {"id_str": tweet.get("rest_id")} | tweet["legacy"]
    post.pop("legacy", None)
    author = first_value(tweet, ("core.user_results.result", "user"))
    if isinstance(author, dict):
        profile: dict[str, Any] = {}
        for part in (author, author.get("legacy"), author.get("core")):
            profile |= part if isinstance(part, dict) else {}
        post["user"] = profile | {"id": None, "id_str": first_value(author, ("rest_id", "id_str"))}
    post["note_tweet"] = first_value(tweet, ("note_tweet.note_tweet_results.result",))
    post["promoted"] = tweet.get("promoted")
    post["edit_control"] = tweet.get("edit_control")
    match post.pop("retweeted_status_result", None):
        case {"result": {"tweet": {"legacy": dict()} as original}} | {
            "result": {"legacy": dict()} as original
        }:
            post["retweeted_status"] = _from_web_app(original)
    return post


def _time_in_snowflake(post_id: object) -> datetime | None:
    """Return the time that a tweet's id encodes, or None if the id is not of that kind.

    Since November 2010, an id's upper bits count milliseconds. The result is cut to the second,
    as `created_at` is.
    """
    digits = str(post_id)
    if not (digits.isdecimal() and 15 <= len(digits) <= 19):
        return None
    return datetime.fromtimestamp(((int(digits) >> 22) + _EPOCH_IN_MILLISECONDS) // 1000, UTC)


def _complete_from_includes(posts: list[Any], includes: Any) -> list[Any]:
    """Fill in the tweets of an API v2 page from the page's `includes`, in place, and return them.

    The includes give a retweet's text, a first version's time and an author's handle. They are
    only context, and are not scored themselves.
    """
    if not isinstance(includes, dict):
        includes = {}
    users = _objects_by_id(includes.get("users"))
    included_posts = _objects_by_id(first_value(includes, ("tweets", "posts")))
    for post in posts:
        if not isinstance(post, dict):
            continue
        reference = _reference_to_original(post)
        if reference:
            reference |= included_posts.get(str(reference.get("id")), {})
        match post.get("edit_history_tweet_ids") or post.get("edit_history_post_ids"):
            case [first_id, *_] if "created_at" in included_posts.get(str(first_id), {}):
                post["created_at"] = included_posts[str(first_id)]["created_at"]
        handle = users.get(str(post.get("author_id")), {}).get("username")
        if handle:
            post["author_username"] = handle
        time_in_id = _time_in_snowflake(post.get("id"))
        has_a_time = any(map(_NAME_OF_A_TIME.search, post))
        if time_in_id and "text" in post and not has_a_time:
            post["created_at"] = time_in_id  # v2 sends it only on request
    return posts


def _objects_by_id(items: object) -> dict[str, dict[str, Any]]:
    """Return the JSON objects in a list by their `id`. Anything but a list gives none."""
    if not isinstance(items, list):
        return {}
    return {str(item.get("id")): item for item in items if isinstance(item, dict)}
