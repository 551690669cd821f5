"""What platforms wrap around posts: pages, stream events and notices. One module a platform.

A module's `posts_in` gives the posts in a record of its own, which may be none, and None for any
other record. Its `deleted_id` gives the id of the post that a notice deletes, or None.
"""

from typing import Any

from tdsc.posts.platforms import bluesky, twitter

_PLATFORMS = (twitter, bluesky)


def posts_in(record: dict[str, Any]) -> list[Any] | None:
    for platform in _PLATFORMS:
        if (posts := platform.posts_in(record)) is not None:
            return posts
    return None


def deleted_id(record: dict[str, Any]) -> object:
    return next(filter(None, (platform.deleted_id(record) for platform in _PLATFORMS)), None)
