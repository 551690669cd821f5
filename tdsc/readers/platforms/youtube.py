"""YouTube comments: the Data API's pages, threads and comments, and yt-dlp's info.json."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

from tdsc.readers.formats.column_lookup import first_text, first_value, has_column
from tdsc.readers.platforms.base import Field, Known, Platform
from tdsc.readers.platforms.html_text import visible_text

_VIDEO_ID = re.compile(r"[\w-]{11}", re.ASCII)
_ID_WITH_ADDRESS = re.compile(rf"({_VIDEO_ID.pattern})/([\w.-]+)", re.ASCII)
_LINK = re.compile(r"youtu(?:be\.com|\.be)/\S*[?&]lc=([\w.-]+)")
_COLUMNS_OF_YT_DLP = ("_time_text", "author_is_uploader")


class YouTube(Platform):
    """The platform YouTube, whose posts are the comments under videos."""

    name = "youtube"
    page_keys = "snippet items comments _type extractor"
    columns: ClassVar[Mapping[Field, str]] = {"author": "authorChannelId.value authorChannelId"}
    marks = " ".join(["textOriginal", "textDisplay", *_COLUMNS_OF_YT_DLP])
    id_shape = r"[\w.-]{20,}"
    has_common_keys = True

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        """Return the comments inside an API page, a comment thread or yt-dlp's info.json.

        Return [] if such a record has no comments, and None for any other record.
        """
        match record:
            case {"snippet": {"topLevelComment": dict(first)} as thread}:
                replies = first_value(record, ("replies.comments",))
                comments = [first, *(replies if isinstance(replies, list) else [])]
                return _with_video_id(thread.get("videoId"), comments)
            case {"snippet": {"textOriginal": _} | {"textDisplay": _} as comment}:
                return [{key: record.get(key) for key in ("id", "videoId")} | comment]
            case {"items": [{"snippet": _}, *_] as items}:
                return items
            case {"items": [], "kind": str(kind)} if kind.startswith("youtube#"):
                return []
            case {"comments": list(comments)} if _is_video(record):
                return _with_video_id(record.get("id"), comments, author_is_uploader=None)
            case {"_type": "playlist", "entries": list(videos)}:
                return [video for video in videos if video is not None]  # null if unavailable
            case {"extractor": "youtube" | "youtube:tab"} | {"_type": "url", "ie_key": _}:
                return []
        return None

    def why_no_posts(self, record: dict[str, Any]) -> str | None:
        """Return advice to use --write-comments if yt-dlp saved a video without them, or None."""
        if record.get("extractor") == "youtube" and record.get("comments") is None:
            return "yt-dlp saves comments only with --write-comments"
        return None

    def is_long_list(self, before: dict[str, Any], key: str) -> bool:
        """Return whether the key leads to the videos or the comments in yt-dlp's info.json."""
        if key == "entries":
            return before.get("_type") == "playlist"
        return key == "comments" and _is_video(before)

    def known(self, fields: dict[str, Any]) -> Known | None:
        """Work out the values of a comment that no column simply holds. The result is never None.

        Every comment gets its id and, if its video is given, a second id VIDEO/COMMENT, which a
        link needs. One from the Data API also gets its plain text, its author and the time of any
        edit. One from yt-dlp has its time flagged as an estimate.
        """
        comment_id = first_text(fields, "comment_id", "id")
        video_id = first_text(fields, "videoId")
        other_ids = (f"{video_id}/{comment_id}",) if video_id and comment_id else ()
        known = Known(self.name, id=comment_id, other_ids=other_ids)
        if has_column(fields, _COLUMNS_OF_YT_DLP):
            return known._replace(is_time_rough=True)
        published = first_text(fields, "publishedAt")
        updated = first_text(fields, "updatedAt")
        update_to_the_second = re.sub(r"\D", "", updated)[:14]
        return known._replace(
            text=first_text(fields, "textOriginal")
            or visible_text(first_text(fields, "textDisplay")),
            author=first_text(
                fields, "authorChannelId.value", "authorChannelId", "authorDisplayName"
            ),
            edited=update_to_the_second if updated != published else None,
        )

    def link_to(self, post_id: str) -> str | None:
        """Return a comment's address if its id has the form VIDEO/COMMENT, or else None."""
        match = _ID_WITH_ADDRESS.fullmatch(post_id)
        return f"https://www.youtube.com/watch?v={match[1]}&lc={match[2]}" if match else None

    def id_in_link(self, text: str) -> str | None:
        """Return the id in the text's first link to a YouTube comment, or None."""
        link = _LINK.search(text)
        return link[1] if link else None


def _is_video(record: dict[str, Any]) -> bool:
    """Return whether a record, or the start of one, is yt-dlp's info on a YouTube video."""
    if "extractor" in record:
        return record["extractor"] == "youtube"
    return "title" in record and bool(_VIDEO_ID.fullmatch(str(record.get("id"))))


def _with_video_id(video_id: object, comments: list[Any], **more_fields: object) -> list[Any]:
    """Return the comments with `videoId` and `more_fields` added to each that lacks them."""
    defaults = {"videoId": video_id, **more_fields}
    return [defaults | comment if isinstance(comment, dict) else comment for comment in comments]
