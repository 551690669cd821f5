"""The rule for which ids identify a post across files, and which may be mere row numbers."""

import re

from tdsc.readers.ids import is_too_long_for_row_number
from tdsc.readers.platforms.registry import PLATFORMS
from tdsc.readers.rounded_ids import may_be_spreadsheet_rounded

_ID_SHAPES = {
    name: re.compile(platform.id_shape, re.ASCII)
    for name, platform in PLATFORMS.items()
    if platform.id_shape
}


def is_trusted(post_id: str, platform: str | None, is_rounded: bool = False) -> bool:
    """Return whether the id names the same post in any file, and cannot be a mere row number.

    Such an id is called trusted, and any other only a label. An id is trusted if it is too long for
    a row number, or has the shape of its platform's ids. `is_rounded` says that all long ids at the
    top of its file look rounded. An id that ends in zeros, as a spreadsheet leaves it, is then not
    trusted.
    """
    if is_too_long_for_row_number(post_id):
        return not (is_rounded and may_be_spreadsheet_rounded(post_id))
    return platform in _ID_SHAPES and bool(_ID_SHAPES[platform].fullmatch(post_id))


def is_trusted_somewhere(post_id: str) -> bool:
    """Return whether the id cannot be a mere row number, when its platform is not known.

    It cannot if it is too long for one, or has the shape of any platform's ids.
    """
    return any(is_trusted(post_id, platform) for platform in PLATFORMS)
