"""The list of all platforms, and functions that put one question to each of them in turn.

Every subclass of `Platform` in this folder is found without being registered.
"""

import pkgutil
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, TypeVar

from tdsc.readers.formats.column_lookup import find_columns
from tdsc.readers.formats.rows import BadRow, ReadMember, Row
from tdsc.readers.platforms.base import Field, Known, Platform

_Answer = TypeVar("_Answer")


def _find_platforms() -> dict[str, Platform]:
    """Import every module in this folder, and return one instance of each platform, by name.

    The first platform to answer a question wins, so they are in the order of their files' names,
    whichever was imported first.
    """
    package = import_module("tdsc.readers.platforms")
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    subclasses = sorted(Platform.__subclasses__(), key=lambda subclass: subclass.__module__)
    return {subclass.name: subclass() for subclass in subclasses}


PLATFORMS = _find_platforms()


def _pattern_of_any_platform(attribute: str) -> str:
    """Join all platforms' regular expressions in one attribute, such as `repost_mark`, with "|"."""
    patterns = (getattr(platform, attribute) for platform in PLATFORMS.values())
    return "|".join(filter(None, patterns))


REPOST_MARK = rf"\A(?:{_pattern_of_any_platform('repost_mark')})"
"""A pattern for the words with which a repost's text starts, such as "RT @gull:"."""
ACCOUNT_IN_ID = rf"^(?P<account>{_pattern_of_any_platform('account_in_id')})"
"""A pattern for the start of a post's id that names its account."""
FILE_NAMES = re.compile(_pattern_of_any_platform("file_names"), re.IGNORECASE)
"""Finds the platforms' files that have an unusual suffix, such as tweets.js."""

KNOWN = "(known)"
"""The key under which `with_platform_fields` adds a `Known` to a post's fields."""

NOTHING_KNOWN = Known()
_LIKE_A_PLATFORM_NAME = re.compile(r"\w[\w.-]{1,19}(?: \w{1,10})?")
_DEVICE = re.compile(r"\b(?:android|ios|iphone|ipad|web|mobile|desktop|app|other|unknown)\b")


def first_answer(answers: Iterable[_Answer | None]) -> _Answer | None:
    """Return the first answer that is neither None nor empty, or None if there is none."""
    return next(filter(None, answers), None)


def columns_for(field: Field) -> tuple[str, ...]:
    """Return the names of the columns in which the platforms keep a field, such as the text."""
    return tuple(
        name for platform in PLATFORMS.values() for name in platform.columns.get(field, "").split()
    )


def spellings_of(listed_id: str) -> list[str]:
    """Return the forms in which a store may have an id that a user has listed for purging.

    These are the id as given, and the id after each prefix that a platform adds, as Reddit's t3_.
    """
    prefixes = [platform.id_prefix for platform in PLATFORMS.values() if platform.id_prefix]
    return [listed_id, *(prefix + listed_id for prefix in prefixes)]


def platform_named(value: object) -> str | None:
    """Return the platform that a value in a file's `platform` column names, or None.

    A platform that tdsc does not know keeps its name, in lower case. Some such columns name the
    author's device, which gives None.
    """
    name = str(value or "").strip().lower().removesuffix(".com")
    if not name:
        return None
    for platform in PLATFORMS.values():
        if re.fullmatch(platform.other_names, name):
            return platform.name
    return name if _LIKE_A_PLATFORM_NAME.fullmatch(name) and not _DEVICE.search(name) else None


def platform_of(fields: dict[str, Any], post_id: str, created_at: datetime) -> str | None:
    """Return the name of the platform that recognises a post by its fields or its id, or None."""
    for platform in _platforms_with_own("is_own", "time_in_id"):
        if platform.is_own(fields, post_id, created_at):
            return platform.name
    return None


def posts_in(record: dict[str, Any], has_text_and_time: bool = False) -> list[Any] | None:
    """Return the posts inside a record that is an API page or a stream event of any platform.

    Return [] for a notice, which is a record with no post, such as an error or a deletion. Return
    None for any other record, a single post included. If the record has a text and a time of its
    own, the platforms that know their pages by common keys such as `data` are not asked.
    """
    for platform in _platforms_with_pages_like(tuple(record)):
        if has_text_and_time and platform.has_common_keys:
            continue
        posts = platform.posts_in(record)
        if posts is not None:
            return posts
    return None


@lru_cache(maxsize=1024)
def _platforms_with_pages_like(keys: tuple[str, ...]) -> list[Platform]:
    """Return the platforms of which a record with these keys may be a page or an event."""
    return [
        platform
        for platform in _platforms_with_own("posts_in")
        if not platform.page_keys or set(keys).intersection(platform.page_keys.split())
    ]


@cache
def _platforms_with_own(*parts: str) -> list[Platform]:
    """Return the platforms that override any of these parts. The others need not be asked."""
    return [
        platform
        for platform in PLATFORMS.values()
        if any(getattr(type(platform), name) is not getattr(Platform, name) for name in parts)
    ]


def with_platform_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """Return a post's fields, with the values added that its platform works out from them.

    Values that no column simply holds, such as a text from HTML, go under the key `KNOWN`, where
    `known_of` finds them.
    """
    for platform in _platforms_with_own("completed"):
        fields = platform.completed(fields)
    for platform in _platforms_marked_by(tuple(fields)):
        known = platform.known(fields)
        if known:
            return fields | {KNOWN: known}
    return fields


@lru_cache(maxsize=1024)
def _platforms_marked_by(columns: tuple[str, ...]) -> list[Platform]:
    """Return the platforms that a record may be from, as it has a column typical of them."""
    return [
        platform for platform in PLATFORMS.values() if find_columns(columns, platform.marks.split())
    ]


def known_of(fields: dict[str, Any]) -> Known:
    """Return the values, such as text and id, that the post's platform worked out from its fields.

    `with_platform_fields` must have added them. If it added none, the result is an empty `Known`.
    """
    known = fields.get(KNOWN)
    return known if isinstance(known, Known) else NOTHING_KNOWN


def is_long_list(before: dict[str, Any], key: str) -> bool:
    """Return whether `key` leads to any number of posts in an export that is one JSON object.

    Such a list may be read an item at a time. `before` has the object's values that precede the
    key, other than lists and objects.
    """
    return any(platform.is_long_list(before, key) for platform in PLATFORMS.values())


def rows_in_zip(names: Sequence[str], read: ReadMember) -> Iterator[Row | BadRow] | None:
    """Return the records of a zip, or None if it is no platform's archive.

    `names` are those of the files in the zip, and `read` gives the rows of one of them.
    """
    return first_answer(platform.rows_in_zip(names, read) for platform in PLATFORMS.values())


def rows_in_folder(name: str, read: ReadMember) -> Iterator[Row | BadRow] | None:
    """Return the records of a file from a platform's unzipped archive, or None for another file.

    `read` gives the rows of this file, or of one beside it, by name.
    """
    return first_answer(platform.rows_in_folder(name, read) for platform in PLATFORMS.values())


def why_no_author(name: str, fields: dict[str, Any]) -> str | None:
    """Return a platform's explanation of why a post in the named file has no author, or None."""
    return first_answer(platform.why_no_author(name, fields) for platform in PLATFORMS.values())


def why_no_posts(record: dict[str, Any]) -> str | None:
    """Return a platform's advice on how to get posts, for a record that holds none, or None."""
    return first_answer(platform.why_no_posts(record) for platform in PLATFORMS.values())


def is_repost(text: str) -> bool:
    """Return whether the text alone shows a repost on any platform, as "RT @gull" does."""
    return any(
        platform.is_repost(text) for platform in _platforms_with_own("is_repost", "repost_mark")
    )


def deletion_in(record: dict[str, Any]) -> tuple[str, object] | None:
    """Return the platform and the id that a deletion notice names, or None for another record."""
    known = known_of(record)
    if known.is_deleted and known.platform and known.id:
        return known.platform, known.id
    for platform in PLATFORMS.values():
        post_id = platform.deleted_id(record)
        if post_id:
            return platform.name, post_id
    return None


def time_of_version(version_id: str) -> datetime | None:
    """Return the time inside the id of an edited post's version, as a tweet's has it, or None."""
    with_versions = (platform for platform in PLATFORMS.values() if "versions" in platform.columns)
    return first_answer(platform.time_in_id(version_id) for platform in with_versions)
