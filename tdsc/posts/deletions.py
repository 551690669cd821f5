"""The ids to purge, from a list, a table's id column or the platforms' deletion notices."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tdsc.errors import InputError
from tdsc.formats import DAMAGE, decompressed, read_rows
from tdsc.formats.lines import line_fault, read_lines
from tdsc.formats.rows import BadRow, Row
from tdsc.places import Place
from tdsc.posts.columns import Reading
from tdsc.posts.ids import exact_id
from tdsc.posts.platforms import deleted_id, posts_in
from tdsc.posts.platforms.bluesky import post_uri
from tdsc.text import without_surrogates

_LINK_TO_TWEET = re.compile(r"https?://\S+/status(?:es)?/(\d+)\S*")
_LINK_TO_BLUESKY = re.compile(r"https?://[^/]+/profile/(did:[^/]+)/post/(\w+)\S*")
_HEADER_OF_POSTS = re.compile(
    r"\W*(?:tweet|post|status)?[ _-]?(?:id|url|link|uri)?s?\W*", re.IGNORECASE
)
_CELL = re.compile(r"=?\"\d+\"|\d,\d+[eE]\+\d+|[^\s,;|\"\[\]]+")


@dataclass
class Deletions:
    """`posts` counts whole posts, which are left alone: a stream has them among its notices."""

    ids: set[str] = field(default_factory=set)
    posts: int = 0
    broken: list[BadRow] = field(default_factory=list)

    def add(self, line: int, value: object) -> None:
        text = without_surrogates(str(value).strip().removeprefix('"').removesuffix('"'))
        if link := _LINK_TO_TWEET.fullmatch(text):
            self.ids.add(link[1])
        elif link := _LINK_TO_BLUESKY.fullmatch(text):
            self.ids.add(post_uri(*link.groups()))
        elif text.startswith(("http://", "https://")):
            self.broken.append(BadRow(line, "this link does not hold a post's id; give the id"))
        elif post_id := exact_id(value if text[:1] == "=" else text):
            self.ids.add(post_id)
        elif text:
            self.broken.append(BadRow(line, f"{text} has lost digits; save the ids as text"))


def read_deletions(place: Place) -> Deletions:
    if not place.is_file():
        raise InputError(f"{place}: no such file. Give --ids a file of ids or deletion notices.")
    reading, found, has_records = Reading(), Deletions(), False

    def is_header(cells: Sequence[str]) -> bool:
        return reading.has("id", dict.fromkeys(cells))

    with place.open() as file:
        for row in read_rows(place.name, file, is_header):
            if isinstance(row, BadRow):
                found.broken.append(row)
            else:
                has_records |= _take(row, reading, found)
    return found if has_records else _read_list(place)


def _take(row: Row, reading: Reading, found: Deletions) -> bool:
    """Whether the row is a notice or a post, or has an id column."""
    fields = row.fields
    if post_id := deleted_id(fields):
        found.add(row.line, post_id)
    elif (inside := posts_in(fields)) is not None:
        found.posts += len(inside)
    elif not reading.has("id", fields):
        found.broken.append(BadRow(row.line, "neither a deletion notice nor an id"))
        return False
    elif reading.has("text", fields):
        found.posts += 1
    elif (post_id := reading.value("id", fields)) is not None:
        found.add(row.line, post_id)
    return True


def _read_list(place: Place) -> Deletions:
    """One id a line, or all on one line. More columns need a header that says which is the id."""
    with place.open() as file:
        try:
            lines = [pair for pair in read_lines(decompressed(place.name, file)) if pair[1].strip()]
        except DAMAGE as error:
            raise InputError(f"{place}: cannot be read ({error}). Fetch it again.") from error
    found = Deletions()
    if len(lines) > 1 and not re.search(r"\d", lines[0][1]) and re.search(r"\d", lines[1][1]):
        number, header = lines.pop(0)
        if not _HEADER_OF_POSTS.fullmatch(header):
            raise InputError(
                f"{place}, line {number}: not an id, and not the header of posts' ids. "
                "If these are posts, head their column with `id`."
            )
    for number, line in lines:
        cells = _CELL.findall(line)
        if line_fault(line) or "{" in line or (len(cells) > 1 and len(lines) > 1):
            raise InputError(
                f"{place}, line {number}: {line_fault(line) or 'not an id or a deletion notice'}. "
                "Write one id a line, or head their column with `id`."
            )
        for cell in cells:
            found.add(number, cell)
    return found
