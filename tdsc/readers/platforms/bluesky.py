"""Bluesky: Jetstream 1 and 2, and the API's feeds, threads and lists of post views."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, ClassVar

from tdsc.readers.platforms.base import Field, Platform

_COLLECTION_OF_POSTS = "app.bsky.feed.post"
_JETSTREAM_2_TYPE_PREFIX = "network.bsky.jetstream.subscribeEvents#"
_URI = re.compile(rf"at://([\w:.-]+)/{re.escape(_COLLECTION_OF_POSTS)}/(\w+)", re.ASCII)
_LINK = re.compile(r"https?://[^/]+/profile/(did:[^/]+)/post/(\w+)")


class Bluesky(Platform):
    """The platform Bluesky, where a post's id is its at:// URI."""

    name = "bluesky"
    page_keys = "did $type notFound blocked post thread feed posts"
    columns: ClassVar[Mapping[Field, str]] = {
        "text": "record.text",
        "time": "record.created_at",
        "author": "author.did",
        "server_time": "indexedAt",
        "author_languages": "record.langs langs",
        "versions": "edit_history_post_ids",
    }
    id_shape = r"at://\S+"
    account_in_id = r"at://[^/]+"
    has_common_keys = True
    shares_author_keys = True

    def is_own(self, fields: dict[str, Any], post_id: str, created_at: datetime) -> bool:
        """Return whether the post's id is an at:// URI."""
        return post_id.startswith("at://")

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        """Return the posts inside an event of Jetstream, Bluesky's stream, or an API response.

        Return [] for one with no post, such as a like, a deletion or an error, and None for any
        other record.
        """
        match record:
            case {"did": did, "commit": {"collection": kind, "record": dict(post)} as commit}:
                if kind != _COLLECTION_OF_POSTS:
                    return []
                return [_as_post_view(did, commit, post, record.get("time_us"))]
            case {"$type": "message", "payload": dict(event)}:
                return [event]
            case {"$type": str(kind)} if kind.startswith(_JETSTREAM_2_TYPE_PREFIX):
                return self.posts_in(_as_jetstream_1(record))
            case (
                {"$type": "error"} | {"did": _, "kind": _} | {"notFound": True} | {"blocked": True}
            ):
                return []
            case {"post": {"uri": _} as post}:
                parent, replies = record.get("parent"), record.get("replies")
                above = [parent] if isinstance(parent, dict) else []
                return [*above, post, *(replies if isinstance(replies, list) else [])]
            case {"thread": dict(thread)}:
                return [thread]
            case {"feed": list(posts)} | {"posts": list(posts)}:
                return posts
        return None

    def deleted_id(self, record: dict[str, Any]) -> object:
        """Return the URI of the post or the account that a Jetstream event deletes, or None."""
        match record:
            case {"$type": "message", "payload": dict(event)}:
                return self.deleted_id(event)
            case {"$type": str(kind)} if kind.startswith(_JETSTREAM_2_TYPE_PREFIX):
                return self.deleted_id(_as_jetstream_1(record))
            case {"did": did, "commit": {"operation": "delete", "collection": kind, "rkey": key}}:
                return _post_uri(did, key) if kind == _COLLECTION_OF_POSTS else None
            case {"did": str(did), "account": {"status": "deleted"}}:
                return f"at://{did}"
        return None

    def link_to(self, post_id: str) -> str | None:
        """Return the post's address on bsky.app, or None if the id is not a post's URI."""
        uri = _URI.fullmatch(post_id)
        return f"https://bsky.app/profile/{uri[1]}/post/{uri[2]}" if uri else None

    def id_in_link(self, text: str) -> str | None:
        """Return the URI of the post in the text's first link that has a DID, or None."""
        link = _LINK.search(text)
        return _post_uri(*link.groups()) if link else None


def _as_post_view(
    did: object, commit: dict[str, Any], post: dict[str, Any], server_time: object
) -> dict[str, Any]:
    """Convert a Jetstream commit of the account `did` to a post as the API gives it.

    An update becomes a later version of its post, whose id ends in the commit's revision.
    """
    uri = _post_uri(did, commit.get("rkey"))
    view = {"uri": uri, "author": did, "record": post, "indexedAt": server_time}
    if commit.get("operation") == "update":  # revisions sort by time
        version = f"{uri}#{commit.get('rev')}"
        view |= {"uri": version, "edit_history_post_ids": [uri, version]}
    return view


def _as_jetstream_1(event: dict[str, Any]) -> dict[str, Any]:
    """Convert an event of Jetstream 2 to the form of Jetstream 1."""
    wrapped = {"did": event.get("did"), "kind": "any", "time_us": event.get("time")}
    return wrapped | {"commit": event, "account": event.get("account", event)}


def _post_uri(did: object, key: object) -> str:
    """Return the at:// URI of the post that has this record key in the account `did`."""
    return f"at://{did}/{_COLLECTION_OF_POSTS}/{key}"
