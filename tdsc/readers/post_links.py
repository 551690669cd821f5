"""Conversion between a post's id and its web address, for any platform."""

from tdsc.readers.platforms.registry import PLATFORMS, first_answer


def link_to(post_id: str, platform: str | None, version_id: str | None = None) -> str | None:
    """Return the web address of a post, or None if its ids do not give one.

    If `platform` is None, the shape of the id decides. `version_id` is the id of the post's stored
    version. It is tried after `post_id`, because it may hold what else a link needs, such as the
    video that a comment is under.
    """
    candidates = [known for known in PLATFORMS.values() if platform in (None, known.name)]
    ids = [post_id, version_id.partition("#")[0]] if version_id else [post_id]
    return first_answer(candidate.link_to(any_id) for any_id in ids for candidate in candidates)


def id_in_link(text: str) -> str | None:
    """Return the id of the post that a link in the text leads to, or None."""
    return first_answer(platform.id_in_link(text) for platform in PLATFORMS.values())
