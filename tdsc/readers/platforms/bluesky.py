"""Bluesky: Jetstream 1 and 2, and the API's feeds, threads and lists of post views."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, ClassVar

from tdsc.readers.platforms.base import Field, Platform

_POST = "app.bsky.feed.post"
_JETSTREAM_2 = "network.bsky.jetstream.subscribeEvents#"
_URI = re.compile(rf"at://([\w:.-]+)/{re.escape(_POST)}/(\w+)", re.ASCII)
_LINK = re.compile(r"https?://[^/]+/profile/(did:[^/]+)/post/(\w+)")


class Bluesky(Platform):
    name = "bluesky"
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
        return post_id.startswith("at://")

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        match record:
            case {"did": did, "commit": {"collection": kind, "record": dict(post)} as commit}:
                if kind != _POST:
                    return []
                uri = _post_uri(did, commit.get("rkey"))
                view = {
                    "uri": uri,
                    "author": did,
                    "record": post,
                    "indexedAt": record.get("time_us"),
                }
                if commit.get("operation") == "update":  # revisions sort by time
                    version = f"{uri}#{commit.get('rev')}"
                    view |= {"uri": version, "edit_history_post_ids": [uri, version]}
                return [view]
            case {"$type": "message", "payload": dict(event)}:
                return [event]
            case {"$type": str(kind)} if kind.startswith(_JETSTREAM_2):
                return self.posts_in(_as_version_1(record))
            case (
                {"$type": "error"} | {"did": _, "kind": _} | {"notFound": True} | {"blocked": True}
            ):
                return []
            case {"post": {"uri": _} as post, "replies": list(replies)}:
                return [post, *replies]
            case {"post": {"uri": _} as post} | {"thread": dict(post)}:
                return [post]
            case {"feed": list(posts)} | {"posts": list(posts)}:
                return posts
        return None

    def deleted_id(self, record: dict[str, Any]) -> object:
        match record:
            case {"$type": "message", "payload": dict(event)}:
                return self.deleted_id(event)
            case {"$type": str(kind)} if kind.startswith(_JETSTREAM_2):
                return self.deleted_id(_as_version_1(record))
            case {"did": did, "commit": {"operation": "delete", "collection": kind, "rkey": key}}:
                return _post_uri(did, key) if kind == _POST else None
            case {"did": str(did), "account": {"status": "deleted"}}:
                return f"at://{did}"
        return None

    def link_to(self, post_id: str) -> str | None:
        uri = _URI.fullmatch(post_id)
        return f"https://bsky.app/profile/{uri[1]}/post/{uri[2]}" if uri else None

    def id_in_link(self, text: str) -> str | None:
        return _post_uri(*link.groups()) if (link := _LINK.search(text)) else None


def _as_version_1(event: dict[str, Any]) -> dict[str, Any]:
    wrapped = {"did": event.get("did"), "kind": "any", "time_us": event.get("time")}
    return wrapped | {"commit": event, "account": event.get("account", event)}


def _post_uri(did: object, key: object) -> str:
    return f"at://{did}/{_POST}/{key}"
