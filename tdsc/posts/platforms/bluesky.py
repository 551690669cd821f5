"""Bluesky: Jetstream events, and the API's feeds, threads and lists of post views."""

from datetime import datetime
from typing import Any

NAME = "bluesky"

_POST = "app.bsky.feed.post"


def posts_in(record: dict[str, Any]) -> list[Any] | None:
    match record:
        case {"did": did, "commit": {"collection": kind, "record": dict(post)} as commit}:
            if kind != _POST:
                return []
            uri = post_uri(did, commit.get("rkey"))
            view = {"uri": uri, "author": did, "record": post, "indexedAt": record.get("time_us")}
            if commit.get("operation") == "update":  # revisions sort by time
                version = f"{uri}#{commit.get('rev')}"
                view |= {"uri": version, "edit_history_post_ids": [uri, version]}
            return [view]
        case {"did": _, "kind": _} | {"notFound": True} | {"blocked": True}:
            return []
        case {"post": {"uri": _} as post, "replies": list(replies)}:
            return [post, *replies]
        case {"post": {"uri": _} as post} | {"thread": dict(post)}:
            return [post]
        case {"feed": list(posts)} | {"posts": list(posts)}:
            return posts
    return None


def is_own(fields: dict[str, Any], post_id: str, created_at: datetime) -> bool:
    return post_id.startswith("at://")


def deleted_id(record: dict[str, Any]) -> object:
    match record:
        case {"did": did, "commit": {"operation": "delete", "collection": kind, "rkey": key}}:
            return post_uri(did, key) if kind == _POST else None
    return None


def post_uri(did: object, key: object) -> str:
    return f"at://{did}/{_POST}/{key}"
