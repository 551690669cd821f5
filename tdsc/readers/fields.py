"""From a row's fields to a post."""

import json
import re
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import AmbiguousDate, Moment, read_time
from tdsc.readers.day_and_time_columns import with_clock
from tdsc.readers.formats.rows import BadRow, Row, first_text, first_value
from tdsc.readers.ids import (
    derived_id,
    exact_id,
    has_15_digits,
    id_range,
    is_placeholder,
    may_be_rounded,
)
from tdsc.readers.languages import language_of
from tdsc.readers.platforms import (
    KNOWN,
    Known,
    columns_for,
    is_repost,
    known_of,
    platform_named,
    platform_of,
    time_in_id,
)
from tdsc.readers.platforms.reddit import GONE
from tdsc.readers.text_repair import NESTED, PYTHON_BYTES, as_read, is_nested, is_python_bytes
from tdsc.readers.time_zones import ZoneColumn
from tdsc.records import MAX_MENTIONS, MAX_TEXT_LENGTH, Post
from tdsc.text import without_surrogates

FRAGMENT = "neither a text nor a time; if it continues the text above, put that in quotes"
NO_POST = "neither a text nor a time; if it is a total or a note, delete the row"

_HANDLES = (*columns_for("handle"), "user_screen_name", "screen_name", "username", "handle")
_INSIDE_AUTHOR = ("id_str", "id", "did", "screen_name", "username", "handle", "name")
_ORIGINALS, _ORIGINAL_IDS = columns_for("original"), columns_for("original_id")
_VERSIONS, _SERVER_TIMES = columns_for("versions"), columns_for("server_time")
_LONGEST_EDIT = timedelta(days=1)
_CLOCK_ERROR = timedelta(days=1)
_ID_OF_ORIGINAL = re.compile(r"\d.*|\w\S{5,}")  # and not None, False or -1
_ID = re.compile(r"(?:[!-~]{1,300}|\S{0,20}[0-9]+)(?: \S*[0-9]\S*){0,6}")


class Skipped(NamedTuple):
    """Without a cause, nothing is wrong with the record or its file.

    What was `found` is for the terminal. It may be a post's text, so no store gets it.
    """

    reason: str
    cause: str = ""
    found: str = ""


def to_post(row: Row | BadRow, options: ReadOptions) -> Post | Skipped:
    if isinstance(row, BadRow):
        return Skipped("unreadable", options.with_remedy(row.cause))
    if (known := known_of(fields := row.fields)).is_private:
        return Skipped("private")
    if options.is_table and is_nested(options.value("author", fields)):
        return Skipped("unreadable", f"the author {NESTED}")
    written, moment = text_of(fields, options), moment_of(fields, options)
    if isinstance(written, Skipped):
        if written.reason == "empty_text" and isinstance(moment, Skipped):
            return Skipped("unreadable", NO_POST if row.sheet else FRAGMENT)
        return written
    if isinstance(moment, Skipped):
        return moment
    text = as_read(written, options.is_table)
    language = language_of(fields, text, options.languages)
    if not is_wanted(language, options):
        return Skipped("other_language", found=language or "")
    author = author_as_given(fields, options)
    is_lost = not exact_id(author) or (options.rounded_authors and has_15_digits(author))
    given_id = id_as_given(fields, options)
    own_id = exact_id(given_id) or derived_id(moment.created_at, author, written)
    post_id, *edit_ids = map(without_surrogates, _versions(fields, own_id, known))
    created_at = _first_time(post_id, moment.created_at) if edit_ids else moment.created_at
    originals = _originals_as_given(fields, known)
    return Post(
        post_id=post_id,
        created_at=created_at,
        day=created_at.astimezone(options.timezone).date().isoformat(),
        author="" if is_lost else author,
        text=text,
        is_retweet=bool(originals) or known.is_repost or _is_retweet(fields, text),
        kept=[_as_text(first_value(fields, (name,))) for name in options.keep_columns],
        edit_ids=edit_ids,
        platform=platform_named(first_value(fields, ("platform",)))
        or known.platform
        or platform_of(fields, post_id, created_at),
        language=language,
        original_ids=tuple(filter(None, map(exact_id, originals))),
        rounded_id=_rounded_id(given_id, post_id, options),
        is_confirmed=known.is_id_confirmed and options.known("id", fields) is not None,
        handle=_handle(fields) if author.isdigit() and not is_lost else "",
        utc_offset=moment.utc_offset,
        time_precision="minute" if options.cut_times and moment.may_be_cut else moment.precision,
    )


def is_wanted(language: str | None, options: ReadOptions) -> bool:
    """In doubt, a post is."""
    return not (language and options.languages) or language in options.languages


def id_as_given(fields: dict[str, Any], options: ReadOptions) -> str:
    """Empty for none. Words are no id: they may be the text, which a store must not show."""
    given = _as_text(options.value("id", fields)) or ""
    return given if _ID.fullmatch(given) and not is_placeholder(given) else ""


def author_as_given(fields: dict[str, Any], options: ReadOptions) -> str:
    author = options.value("author", fields)
    if isinstance(author, dict):
        author = first_value(author, _INSIDE_AUTHOR)
    if is_placeholder(name := _as_text(author) or ""):
        return ""
    return (exact_id(name) or name).strip().removeprefix("@").casefold()


def text_of(fields: dict[str, Any], options: ReadOptions) -> str | Skipped:
    value = options.value("text", fields)
    if value is None and not options.has("text", fields):
        return Skipped("no_text", options.no_column("text"), columns_of(fields))
    if value is None:
        return Skipped("empty_text")
    if not isinstance(value, str | int | float):
        return Skipped("no_text", f"the text is a {type(value).__name__}; check --text-column")
    if len(text := str(value)) > MAX_TEXT_LENGTH:
        return Skipped("too_long", f"the text is over {MAX_TEXT_LENGTH:,} characters; split it")
    if text.count("@") > MAX_MENTIONS:
        return Skipped("too_long", f"the text has over {MAX_MENTIONS:,} handles; split it")
    if GONE.fullmatch(text.strip()):
        return Skipped("removed")
    if is_python_bytes(text):
        return Skipped("unreadable", PYTHON_BYTES)
    if options.is_table and is_nested(text):
        return Skipped("unreadable", f"the text {NESTED}")
    return without_surrogates(text)


def columns_of(fields: dict[str, Any]) -> str:
    return f"the columns {', '.join(name for name in fields if name != KNOWN)}"


def moment_of(fields: dict[str, Any], options: ReadOptions) -> Moment | Skipped:
    if (value := time_value(fields, options)) is None:
        if options.has("time", fields):
            return Skipped("no_time", "the time is empty")
        return Skipped("no_time", options.no_column("time"), columns_of(fields))
    moment = _parsed(value, options, _zone_beside(fields, options))
    # Some platforms keep whatever time the author's program claims, the year 0 included.
    indexed = (server_time := first_value(fields, _SERVER_TIMES)) and _parsed(server_time, options)
    if isinstance(indexed, Moment) and (
        isinstance(moment, Skipped) or moment.created_at > indexed.created_at + _CLOCK_ERROR
    ):
        return indexed
    return moment


def time_value(fields: dict[str, Any], options: ReadOptions) -> Any:
    """A date and a time of day in two columns are joined."""
    value, clock = options.value("time", fields), first_value(fields, ("time",))
    if value is None or clock is None:
        return value
    # Beside a `date` and its `time`, another column's midnight is a real one.
    has_other_date = first_value(fields, ("date",)) not in (None, value)
    return with_clock(value, clock, midnight_is_day=not has_other_date)


def has_a_time(options: ReadOptions, fields: dict[str, Any]) -> bool:
    try:
        return isinstance(moment_of(fields, options), Moment)
    except AmbiguousDate:
        return True


def _zone_beside(fields: dict[str, Any], options: ReadOptions) -> ZoneColumn | None:
    if not (zone := first_text(fields, "timezone", "tz")) or is_placeholder(zone):
        return None
    return ZoneColumn(zone.strip(), time_in_id(id_as_given(fields, options)))


def _parsed(
    value: object, options: ReadOptions, zone: ZoneColumn | None = None
) -> Moment | Skipped:
    try:
        return read_time(value, options.date_order, options.timezone, zone)
    except AmbiguousDate:
        raise
    except ValueError as error:
        return Skipped("bad_time", str(error), f"{value!r:.60}")


def _versions(fields: dict[str, Any], own_id: str, known: Known) -> list[str]:
    """The ids from the first version to this one. A retweet may list its original's."""
    if known.other_ids or known.edited:
        ids = [own_id, *known.other_ids]
        return [*ids, f"{ids[-1]}#{known.edited}"] if known.edited else ids
    if not (history := first_value(fields, _VERSIONS)):
        return [own_id]
    # A CSV export has the list as text.
    ids = list(map(str, history)) if isinstance(history, list) else re.findall(r"\d+", str(history))
    return ids[: ids.index(own_id) + 1] if own_id in ids else [own_id]


def _originals_as_given(fields: dict[str, Any], known: Known) -> list[str]:
    """Return the ids of the post that a retweet repeats, which may have lost digits."""
    given = map(without_surrogates, known.original_ids or [str(first_value(fields, _ORIGINAL_IDS))])
    return [text for text in given if _ID_OF_ORIGINAL.fullmatch(text) and not is_placeholder(text)]


def _rounded_id(given_id: str, post_id: str, options: ReadOptions) -> str | None:
    """Return the id as it is written if it has lost digits, or may have."""
    if options.rounded_ids and may_be_rounded(post_id):
        return post_id
    return (
        given_id if given_id != post_id and not exact_id(given_id) and id_range(given_id) else None
    )


def _handle(fields: dict[str, Any]) -> str:
    handle = without_surrogates(first_text(fields, *_HANDLES)).strip()
    return "" if is_placeholder(handle) else handle.removeprefix("@").casefold()


def _first_time(first_id: str, edited_at: datetime) -> datetime:
    first = time_in_id(first_id)
    return first if first and first <= edited_at <= first + _LONGEST_EDIT else edited_at


def _is_retweet(fields: dict[str, Any], text: str) -> bool:
    flag = str(first_value(fields, ("is_retweet", "tweet_type"))).strip().lower()
    return (
        is_repost(text)
        or flag in ("true", "1", "1.0", "yes", "retweet")
        or isinstance(first_value(fields, _ORIGINALS), dict)
    )


def _as_text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, dict | list | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return without_surrogates(str(value).strip())
