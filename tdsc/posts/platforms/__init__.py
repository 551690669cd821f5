"""What platforms wrap around posts: pages, stream events and notices. One module a platform.

A module has the platform's `NAME`. Its `posts_in` gives the posts in a record of its own, which
may be none, and None for any other record. Its `deleted_id` gives the id of the post that a notice
deletes, or None. Its `is_own` says whether a post is the platform's.
"""

from datetime import datetime
from typing import Any

from tdsc.formats.rows import first_value
from tdsc.posts.platforms import bluesky, twitter
from tdsc.records import platform_name

_PLATFORMS = (twitter, bluesky)


def posts_in(record: dict[str, Any]) -> list[Any] | None:
    for platform in _PLATFORMS:
        if (posts := platform.posts_in(record)) is not None:
            return posts
    return None


def deletion_in(record: dict[str, Any]) -> tuple[str, object] | None:
    """The platform and the id of the post that a notice deletes."""
    for platform in _PLATFORMS:
        if post_id := platform.deleted_id(record):
            return platform.NAME, post_id
    return None


def platform_of(fields: dict[str, Any], post_id: str, created_at: datetime) -> str | None:
    if named := platform_name(first_value(fields, ("platform",))):
        return named
    return next((x.NAME for x in _PLATFORMS if x.is_own(fields, post_id, created_at)), None)
