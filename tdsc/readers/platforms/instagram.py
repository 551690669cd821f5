"""Instagram: the ids and links of posts and comments.

A post's link holds its number in base 64, which is called its shortcode.
"""

import re
import string
from datetime import UTC, datetime, timedelta
from typing import Any

from tdsc.readers.comment_columns import is_comment
from tdsc.readers.formats.column_lookup import first_text, has_column
from tdsc.readers.platforms.base import Known, Platform

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_SHORTCODE = re.compile(r"[\w-]{10,11}", re.ASCII)
_LINK = re.compile(
    r"instagram\.com/(?:[\w.]+/)?(?:p|reels?|tv)/(?P<code>[\w-]{1,11})[\w-]*(?:/c/(?P<comment>\d+))?",
    re.ASCII,
)
# A comment's id has 17 digits. The owner's number may follow a post's.
_ID_WITH_ADDRESS = re.compile(r"(?P<post>[0-9]{18,19})(?:_[0-9]+)?(?:/(?P<comment>[0-9]+))?")
_EPOCH_IN_MILLISECONDS = 1_314_220_021_721
_FIRST_YEAR_UNLIKE_TWEETS = 2013
"""In June 2012, a number gave the same time as a tweet's id and as a post's."""


class Instagram(Platform):
    """The platform Instagram."""

    name = "instagram"
    marks = "shortcode"
    other_names = r"ig|instagram.*"
    max_delay_after_id = timedelta(minutes=1)  # the id is given when the upload starts
    has_common_ids = True

    def known(self, fields: dict[str, Any]) -> Known | None:
        """Work out a post's number from its `shortcode`, or return None for any other record."""
        code = first_text(fields, "shortcode").strip()
        is_post = has_column(fields, ("caption",)) and not is_comment(fields)
        is_whole = _SHORTCODE.fullmatch(code)
        return Known(self.name, id=str(_number(code))) if is_post and is_whole else None

    def time_in_id(self, post_id: str) -> datetime | None:
        """Return the time that a post's id encodes, or None if the id is not of that kind."""
        match = _ID_WITH_ADDRESS.fullmatch(post_id)
        if not match:
            return None
        seconds = ((int(match["post"]) >> 23) + _EPOCH_IN_MILLISECONDS) // 1000
        in_id = datetime.fromtimestamp(seconds, UTC)
        return in_id if in_id.year >= _FIRST_YEAR_UNLIKE_TWEETS else None

    def link_to(self, post_id: str) -> str | None:
        """Return the address of a post, or of a comment whose id has its post's, or None."""
        match = _ID_WITH_ADDRESS.fullmatch(post_id)
        if not match:
            return None
        path_of_comment = f"c/{match['comment']}/" if match["comment"] else ""
        return f"https://www.instagram.com/p/{_shortcode(int(match['post']))}/{path_of_comment}"

    def id_in_link(self, text: str) -> str | None:
        """Return the number of the post or comment in the text's first link to one, or None."""
        link = _LINK.search(text)
        if not link:
            return None
        return link["comment"] or str(_number(link["code"]))


def _shortcode(number: int) -> str:
    """Write a post's number in Instagram's base 64."""
    code = ""
    while number:
        number, digit = divmod(number, len(_DIGITS))
        code = _DIGITS[digit] + code
    return code


def _number(shortcode: str) -> int:
    """Read a post's number from Instagram's base 64."""
    number = 0
    for digit in shortcode:
        number = number * len(_DIGITS) + _DIGITS.index(digit)
    return number
