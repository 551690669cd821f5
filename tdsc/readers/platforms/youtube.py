"""YouTube comments: the Data API's pages, threads and comments, and yt-dlp's info.json."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, ClassVar

from tdsc.readers.formats.rows import first_text, first_value, has_column
from tdsc.readers.platforms.base import Field, Known, Platform
from tdsc.readers.platforms.markup import visible_text

_VIDEO = re.compile(r"[\w-]{11}", re.ASCII)
_ID = re.compile(rf"({_VIDEO.pattern})/([\w.-]+)", re.ASCII)
_LINK = re.compile(r"youtu(?:be\.com|\.be)/\S*[?&]lc=([\w.-]+)")
_FROM_YT_DLP = ("_time_text", "author_is_uploader")


class YouTube(Platform):
    name = "youtube"
    columns: ClassVar[Mapping[Field, str]] = {"author": "authorChannelId.value"}
    marks = " ".join(["textOriginal", "textDisplay", *_FROM_YT_DLP])
    id_shape = r"[\w.-]{20,}"
    has_common_keys = True

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        match record:
            case {"snippet": {"topLevelComment": dict(first)} as thread}:
                replies = first_value(record, ("replies.comments",))
                comments = [first, *(replies if isinstance(replies, list) else [])]
                return _under(thread.get("videoId"), comments)
            case {"snippet": {"textOriginal": _} | {"textDisplay": _} as comment}:
                return [{key: record.get(key) for key in ("id", "videoId")} | comment]
            case {"items": [{"snippet": _}, *_] as items}:
                return items
            case {"items": [], "kind": str(kind)} if kind.startswith("youtube#"):
                return []
            case {"comments": list(comments)} if _is_video(record):
                return _under(record.get("id"), comments, author_is_uploader=None)
            case {"extractor": "youtube" | "youtube:tab"}:  # with no comments, or a playlist
                return []
        return None

    def why_no_posts(self, record: dict[str, Any]) -> str | None:
        if record.get("extractor") == "youtube" and record.get("comments") is None:
            return "yt-dlp saves comments only with --write-comments"
        return None

    def is_long_list(self, before: dict[str, Any], key: str) -> bool:
        return key == "comments" and _is_video(before)

    def known(self, fields: dict[str, Any]) -> Known | None:
        key, video = first_text(fields, "comment_id", "id"), first_text(fields, "videoId")
        known = Known(self.name, id=key, other_ids=(f"{video}/{key}",) if video and key else ())
        if has_column(fields, _FROM_YT_DLP):
            return known._replace(time=_with_no_zone(fields.get("timestamp")), is_time_rough=True)
        published, updated = first_text(fields, "publishedAt"), first_text(fields, "updatedAt")
        author = first_text(fields, "authorChannelId.value", "authorChannelId", "authorDisplayName")
        return known._replace(
            text=first_text(fields, "textOriginal")
            or visible_text(first_text(fields, "textDisplay")),
            author=author.removeprefix("{'value': '").removesuffix("'}"),  # as pandas saves it
            edited=re.sub(r"\D", "", updated)[:14] if updated != published else None,
        )

    def link_to(self, post_id: str) -> str | None:
        match = _ID.fullmatch(post_id)
        return f"https://www.youtube.com/watch?v={match[1]}&lc={match[2]}" if match else None

    def id_in_link(self, text: str) -> str | None:
        return link[1] if (link := _LINK.search(text)) else None


def _is_video(record: dict[str, Any]) -> bool:
    if "extractor" in record:
        return record["extractor"] == "youtube"
    return "title" in record and bool(_VIDEO.fullmatch(str(record.get("id"))))


def _under(video: object, comments: list[Any], **more: object) -> list[Any]:
    return [{"videoId": video, **more} | x if isinstance(x, dict) else x for x in comments]


def _with_no_zone(timestamp: Any) -> datetime | None:
    """So the API's time for the same comment, which has a zone, is the surer one."""
    with suppress(TypeError, ValueError, OverflowError):
        return datetime(1970, 1, 1) + timedelta(seconds=timestamp)
    return None
