"""All that tdsc knows of each platform, in one file a platform.

Every subclass of `Platform` in this folder is found by itself. The functions here ask them all.
"""

import pkgutil
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from importlib import import_module
from typing import Any

from tdsc.readers.formats.rows import BadRow, ReadMember, Row, find_columns
from tdsc.readers.ids import has_15_digits, is_long
from tdsc.readers.platforms.base import Field, Known, Platform

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

PLATFORMS = {kind.name: kind() for kind in Platform.__subclasses__()}


def _any_of(attribute: str) -> str:
    return "|".join(filter(None, (getattr(x, attribute) for x in PLATFORMS.values())))


REPOST_MARK = rf"\A(?:{_any_of('repost_mark')})"
ACCOUNT_IN_ID = rf"^(?P<account>{_any_of('account_in_id')})"
FILE_NAMES = re.compile(_any_of("file_names"), re.IGNORECASE)

KNOWN = "(known)"
"""The key under which `completed` adds a `Known` to a post's fields."""

_NOTHING_KNOWN = Known()
_ID_SHAPES = {name: re.compile(x.id_shape, re.ASCII) for name, x in PLATFORMS.items() if x.id_shape}
_NAME = re.compile(r"\w[\w.-]{1,19}(?: \w{1,10})?")
_DEVICE = re.compile(r"\b(?:android|ios|iphone|ipad|web|mobile|desktop|app|other|unknown)\b")


def columns_for(field: Field) -> tuple[str, ...]:
    return tuple(name for x in PLATFORMS.values() for name in x.columns.get(field, "").split())


def is_trusted(post_id: str, platform: str | None, is_rounded: bool = False) -> bool:
    """Return whether an id names one post in any file. Any other id is only a label.

    `is_rounded` says that all long ids at the top of its file look rounded.
    """
    if is_long(post_id):
        return not (is_rounded and has_15_digits(post_id))
    return platform in _ID_SHAPES and bool(_ID_SHAPES[platform].fullmatch(post_id))


def is_trusted_somewhere(post_id: str) -> bool:
    """Return whether any platform's post may have this for a trusted id."""
    return any(is_trusted(post_id, platform) for platform in PLATFORMS)


def spellings_of(listed_id: str) -> list[str]:
    """Return the ids under which a store may have the post that an export gives this id."""
    return [listed_id, *(x.id_prefix + listed_id for x in PLATFORMS.values() if x.id_prefix)]


def platform_named(value: object) -> str | None:
    """The platform that a file's own column names. Some such columns name the author's device."""
    if not (name := str(value or "").strip().lower().removesuffix(".com")):
        return None
    for platform in PLATFORMS.values():
        if re.fullmatch(platform.other_names, name):
            return platform.name
    return name if _NAME.fullmatch(name) and not _DEVICE.search(name) else None


def platform_of(fields: dict[str, Any], post_id: str, created_at: datetime) -> str | None:
    for platform in PLATFORMS.values():
        if platform.is_own(fields, post_id, created_at):
            return platform.name
    return None


def posts_in(record: dict[str, Any], has_text_and_time: bool = False) -> list[Any] | None:
    for platform in PLATFORMS.values():
        if has_text_and_time and platform.has_common_keys:
            continue
        if (posts := platform.posts_in(record)) is not None:
            return posts
    return None


def completed(fields: dict[str, Any]) -> dict[str, Any]:
    for platform in PLATFORMS.values():
        fields = platform.completed(fields)
    for platform in _marked(tuple(fields)):
        if known := platform.known(fields):
            return fields | {KNOWN: known}
    return fields


@lru_cache(maxsize=1024)
def _marked(columns: tuple[str, ...]) -> list[Platform]:
    return [x for x in PLATFORMS.values() if find_columns(columns, x.marks.split())]


def known_of(fields: dict[str, Any]) -> Known:
    return known if isinstance(known := fields.get(KNOWN), Known) else _NOTHING_KNOWN


def is_long_list(before: dict[str, Any], key: str) -> bool:
    return any(platform.is_long_list(before, key) for platform in PLATFORMS.values())


def rows_in_zip(names: Sequence[str], read: ReadMember) -> Iterator[Row | BadRow] | None:
    return next(filter(None, (x.rows_in_zip(names, read) for x in PLATFORMS.values())), None)


def rows_in_folder(name: str, read: ReadMember) -> Iterator[Row | BadRow] | None:
    return next(filter(None, (x.rows_in_folder(name, read) for x in PLATFORMS.values())), None)


def why_no_author(name: str, fields: dict[str, Any]) -> str | None:
    return next(filter(None, (x.why_no_author(name, fields) for x in PLATFORMS.values())), None)


def why_no_posts(record: dict[str, Any]) -> str | None:
    return next(filter(None, (x.why_no_posts(record) for x in PLATFORMS.values())), None)


def is_repost(text: str) -> bool:
    return any(platform.is_repost(text) for platform in PLATFORMS.values())


def deletion_in(record: dict[str, Any]) -> tuple[str, object] | None:
    """The platform and the id of the post that a notice deletes."""
    if (known := known_of(record)).is_deleted and known.platform and known.id:
        return known.platform, known.id
    for platform in PLATFORMS.values():
        if post_id := platform.deleted_id(record):
            return platform.name, post_id
    return None


def time_in_id(post_id: str) -> datetime | None:
    return next(filter(None, (x.time_in_id(post_id) for x in PLATFORMS.values())), None)


def link_to(post_id: str, platform: str | None, version_id: str | None = None) -> str | None:
    """Where the store does not know the platform, the id's kind decides.

    A version's id may have what a link needs besides, such as a comment's video.
    """
    asked = [x for x in PLATFORMS.values() if platform in (None, x.name)]
    ids = [post_id, version_id.partition("#")[0]] if version_id else [post_id]
    return next(filter(None, (x.link_to(own) for own in ids for x in asked)), None)


def id_in_link(text: str) -> str | None:
    return next(filter(None, (x.id_in_link(text) for x in PLATFORMS.values())), None)
