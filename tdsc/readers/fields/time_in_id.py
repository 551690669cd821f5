"""The time inside a post's id, and its comparison with the time that a row's column gives."""

from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from typing import Any, NamedTuple

from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import Moment
from tdsc.readers.fields.author import author_as_given, handle_of
from tdsc.readers.fields.post_id import choose_id, linked_post
from tdsc.readers.formats.column_lookup import Cell, filled_cells
from tdsc.readers.ids import exact_id
from tdsc.readers.known_columns import LINK_NAMES
from tdsc.readers.platforms.base import Platform
from tdsc.readers.platforms.registry import PLATFORMS

# Every zone's offset from UTC is a multiple of 15 minutes, and at most 14 hours.
_OFFSET_STEP = timedelta(minutes=15)
_MAX_OFFSET = timedelta(hours=14)
_MINUTE = timedelta(minutes=1)
_ROUNDED_TOO_FAR = "000000"
"""An id that ends so has probably lost the digits that hold its seconds."""


class TimeInId(NamedTuple):
    """The time that a row's id would hold if it were of this platform, and the cell of that id."""

    cell: Cell
    platform: Platform
    time: datetime
    is_own: bool = True
    """Whether the id is surely the row's, and not that of a post which the row links to."""

    @property
    def is_sure(self) -> bool:
        """Return whether the id is the platform's by its column's name, such as `tweet_id`."""
        return self.cell.name in self.platform.columns.get("id", "").split()

    def offset_of_clock(self, moment: Moment) -> timedelta | None:
        """Return the offset of the zone in which a written time is this time, or None if none."""
        is_loose = self._tolerance(moment) >= _MINUTE  # one time in eight then fits by chance
        if moment.precision == "day" or (is_loose and not self.is_own):
            return None
        gap = moment.clock - self.time.replace(tzinfo=None)
        offset = round(gap / _OFFSET_STEP) * _OFFSET_STEP
        fits = abs(offset) <= _MAX_OFFSET and abs(gap - offset) < self._tolerance(moment)
        return offset if fits else None

    def correct(self, moment: Moment, offset: timedelta) -> Moment:
        """Return a time on a clock with this offset in UTC, with any seconds that were cut off."""
        written = moment.in_zone(timezone(offset))
        is_whole = timedelta() <= written.created_at - self.time < self.platform.max_delay_after_id
        return Moment(written.created_at if is_whole else self.time, written.utc_offset, "second")

    def is_same_as(self, moment: Moment) -> bool:
        """Return whether a time with a zone is this time, as finely as it is written."""
        return abs(moment.created_at - self.time) < self._tolerance(moment)

    def _tolerance(self, moment: Moment) -> timedelta:
        """Return how far a written time may be from this one: a minute if its seconds are 00."""
        return self.platform.max_delay_after_id if moment.created_at.second else _MINUTE


def times_in_ids(fields: dict[str, Any], options: ReadOptions) -> Iterator[TimeInId]:
    """Yield the time that the row's id gives on each platform, and then that in its link."""
    cell = choose_id(fields, options)
    post_id = (exact_id(cell.value) or "") if isinstance(cell, Cell) else ""
    if isinstance(cell, Cell) and not post_id.endswith(_ROUNDED_TOO_FAR):
        for platform in PLATFORMS.values():
            time = platform.time_in_id(post_id)
            if time:
                yield TimeInId(cell, platform, time)
    in_link = _time_in_link(fields)
    if in_link:
        yield in_link._replace(is_own=_links_to_its_author(fields, options))


def id_in_own_link(fields: dict[str, Any], moment: Moment) -> str | None:
    """Return the id in the row's link, if the time inside it shows that it is this post's."""
    in_link = _time_in_link(fields)
    if in_link and abs(moment.created_at - in_link.time) < in_link.platform.max_delay_after_id:
        return str(in_link.cell.value)
    return None


def _links_to_its_author(fields: dict[str, Any], options: ReadOptions) -> bool:
    """Return whether a row's link has the handle of its author, as a link to its own post does."""
    handle = handle_of(fields) or author_as_given(fields, options)
    links = (str(cell.value).casefold() for cell in filled_cells(fields, LINK_NAMES))
    return bool(handle) and any(f"/{handle}/" in link.replace("@", "") for link in links)


def _time_in_link(fields: dict[str, Any]) -> TimeInId | None:
    """Return the time inside the id of the post that the row links to, or None."""
    linked = linked_post(fields)
    if linked is None:
        return None
    platform, linked_id = PLATFORMS[linked[0]], linked[1]
    time = platform.time_in_id(linked_id)
    return TimeInId(Cell("link", "link", linked_id), platform, time) if time else None
