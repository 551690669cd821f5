"""TikTok: the ids and links of videos and comments."""

import re
from datetime import UTC, datetime, timedelta

from tdsc.readers.platforms.base import Platform

_LINK = re.compile(
    r"tiktok\.com/(?:@[\w.-]*/(?:video|photo)|v|embed/v2)/(?P<video>\d+)"
    r"(?:\S*[?&]share_comment_id=(?P<comment>\d+))?"
)
_ID_WITH_ADDRESS = re.compile(r"(?P<video>[0-9]{19})(?:/(?P<comment>[0-9]+))?")


class TikTok(Platform):
    """The platform TikTok, whose posts are the captions of videos and the comments under them."""

    name = "tiktok"
    other_names = r"tik ?tok.*"
    max_delay_after_id = timedelta(minutes=1)  # the id is given when the upload starts
    has_common_ids = True

    def time_in_id(self, post_id: str) -> datetime | None:
        """Return the Unix time in an id's upper half, or None if the id is not of that kind."""
        if not (post_id.isdecimal() and len(post_id) == 19):
            return None
        return datetime.fromtimestamp(int(post_id) >> 32, UTC)

    def link_to(self, post_id: str) -> str | None:
        """Return the address of a video, or of a comment whose id has its video's, or None."""
        match = _ID_WITH_ADDRESS.fullmatch(post_id)
        if not match:
            return None
        query = f"?share_comment_id={match['comment']}" if match["comment"] else ""
        return f"https://www.tiktok.com/@/video/{match['video']}{query}"

    def id_in_link(self, text: str) -> str | None:
        """Return the id of the video or comment in the text's first link to one, or None."""
        link = _LINK.search(text)
        return link["comment"] or link["video"] if link else None
