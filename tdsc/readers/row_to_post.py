"""The conversion of one row into a `Post`, or into the reason why it is skipped."""

import json
import re
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from tdsc.readers.ambiguous_dates import AmbiguousDate
from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import Moment, read_time
from tdsc.readers.day_and_time_columns import join_day_and_clock
from tdsc.readers.formats.column_lookup import first_text, first_value
from tdsc.readers.formats.rows import BadRow, Row
from tdsc.readers.ids import derived_id, exact_id, is_placeholder
from tdsc.readers.languages import language_of
from tdsc.readers.platforms.base import Known
from tdsc.readers.platforms.reddit import GONE
from tdsc.readers.platforms.registry import (
    KNOWN,
    columns_for,
    is_repost,
    known_of,
    platform_named,
    platform_of,
    time_in_id,
)
from tdsc.readers.rounded_ids import (
    may_be_rounded,
    may_be_spreadsheet_rounded,
    range_before_rounding,
)
from tdsc.readers.text_repair import (
    NESTED_AS_TEXT,
    PYTHON_BYTES,
    is_nested_as_text,
    is_python_bytes,
    repair_text,
)
from tdsc.readers.time_zones import ZoneColumn
from tdsc.records import MAX_MENTIONS, MAX_TEXT_LENGTH, Post
from tdsc.text import without_surrogates

_STRAY_LINE = "neither a text nor a time; if it continues the text above, put that text in quotes"
_STRAY_SHEET_ROW = "neither a text nor a time; if it is a total or a note, delete the row"

_HANDLE_COLUMNS = (*columns_for("handle"), "user_screen_name", "screen_name", "username", "handle")
_KEYS_OF_AN_AUTHOR = ("id_str", "id", "did", "screen_name", "username", "handle", "name")
_ORIGINAL_COLUMNS = columns_for("original")
_ORIGINAL_ID_COLUMNS = columns_for("original_id")
_VERSION_COLUMNS = columns_for("versions")
_SERVER_TIME_COLUMNS = columns_for("server_time")
_MAX_DELAY_OF_AN_EDIT = timedelta(days=1)
_MAX_TIME_AHEAD_OF_SERVER = timedelta(days=1)
_LIKE_AN_ORIGINALS_ID = re.compile(r"\d.*|\w\S{5,}")  # and not None, False or -1
_LIKE_AN_ID = re.compile(r"(?:[!-~]{1,300}|\S{0,20}[0-9]+)(?: \S*[0-9]\S*){0,6}")


class Skipped(NamedTuple):
    """Why a record gives no post."""

    reason: str
    """The key under which it is counted, such as no_time."""
    cause: str = ""
    """The message for the user. It is empty if nothing is wrong with the record or its file."""
    found: str = ""
    """What stood there, for the terminal. It may be a post's text, so no store gets it."""


def to_post(row: Row | BadRow, options: ReadOptions) -> Post | Skipped:
    """Return the post that a row holds, or why the row is skipped.

    Raise `AmbiguousDate` if its date needs an order of day and month that `options` lack.
    """
    if isinstance(row, BadRow):
        return Skipped("unreadable", options.with_encoding_advice(row.cause))
    fields = row.fields
    if known_of(fields).is_private:
        return Skipped("private")
    if options.is_table and is_nested_as_text(options.value("author", fields)):
        return Skipped("unreadable", f"the author {NESTED_AS_TEXT}")
    written_text = text_of(fields, options)
    moment = moment_of(fields, options)
    if isinstance(written_text, Skipped):
        if written_text.reason == "empty_text" and isinstance(moment, Skipped):
            return Skipped("unreadable", _STRAY_SHEET_ROW if row.sheet else _STRAY_LINE)
        return written_text
    if isinstance(moment, Skipped):
        return moment
    text = repair_text(written_text, options.is_table)
    language = language_of(fields, text, options.languages)
    if not is_wanted_language(language, options):
        return Skipped("other_language", found=language or "")
    return _assemble_post(fields, options, moment, written_text, text, language)


def _assemble_post(
    fields: dict[str, Any],
    options: ReadOptions,
    moment: Moment,
    written_text: str,
    text: str,
    language: str | None,
) -> Post:
    """Build the post of a row whose time and text are valid, with its ids, author and platform.

    `written_text` is as the file has it, and `text` is the same without HTML markup or escaped line
    breaks.
    """
    known = known_of(fields)
    author = author_as_given(fields, options)
    is_author_unknown = not exact_id(author) or (
        options.rounded_authors and may_be_spreadsheet_rounded(author)
    )
    given_id = id_as_given(fields, options)
    record_id = exact_id(given_id) or derived_id(moment.created_at, author, written_text)
    post_id, *edit_ids = map(without_surrogates, _version_ids(fields, record_id, known))
    created_at = moment.created_at
    if edit_ids:
        created_at = _time_of_first_version(post_id, edited_at=created_at)
    original_ids = _original_ids_as_given(fields, known)
    platform = (
        platform_named(first_value(fields, ("platform",)))
        or known.platform
        or platform_of(fields, post_id, created_at)
    )
    return Post(
        post_id=post_id,
        created_at=created_at,
        day=created_at.astimezone(options.timezone).date().isoformat(),
        author="" if is_author_unknown else author,
        text=text,
        is_retweet=bool(original_ids) or known.is_repost or _is_marked_as_retweet(fields, text),
        kept=[_as_string(first_value(fields, (name,))) for name in options.keep_columns],
        edit_ids=edit_ids,
        platform=platform,
        language=language,
        original_ids=tuple(filter(None, map(exact_id, original_ids))),
        rounded_id=_rounded_id(given_id, post_id, options),
        is_confirmed=known.is_id_confirmed and options.platform_value("id", fields) is not None,
        handle=_handle_of(fields) if author.isdigit() and not is_author_unknown else "",
        utc_offset=moment.utc_offset,
        time_precision="minute" if options.cut_times and moment.may_be_cut else moment.precision,
    )


def is_wanted_language(language: str | None, options: ReadOptions) -> bool:
    """Return whether posts in this language are kept. Those of an unknown language always are."""
    return not language or not options.languages or language in options.languages


def id_as_given(fields: dict[str, Any], options: ReadOptions) -> str:
    """Return the row's id as it is written, or "" if it has none.

    A value that reads like prose does not count as an id, because it may be the post's text, which
    a store must not show.
    """
    given = _as_string(options.value("id", fields)) or ""
    return given if _LIKE_AN_ID.fullmatch(given) and not is_placeholder(given) else ""


def author_as_given(fields: dict[str, Any], options: ReadOptions) -> str:
    """Return the row's author in lower case and with no @, or "" if it has none.

    An account's number is returned even if it has lost digits.
    """
    author = options.value("author", fields)
    if isinstance(author, dict):
        author = first_value(author, _KEYS_OF_AN_AUTHOR)
    name = _as_string(author) or ""
    if is_placeholder(name):
        return ""
    return (exact_id(name) or name).strip().removeprefix("@").casefold()


def text_of(fields: dict[str, Any], options: ReadOptions) -> str | Skipped:
    """Return the row's text as it is written, or why it cannot be scored."""
    value = options.value("text", fields)
    if value is None and not options.has("text", fields):
        return Skipped("no_text", options.no_column_message("text"), describe_columns(fields))
    if value is None:
        return Skipped("empty_text")
    if not isinstance(value, str | int | float):
        return Skipped("no_text", f"the text is a {type(value).__name__}; check --text-column")
    text = str(value)
    if len(text) > MAX_TEXT_LENGTH:
        return Skipped("too_long", f"the text is over {MAX_TEXT_LENGTH:,} characters; split it")
    if text.count("@") > MAX_MENTIONS:
        return Skipped("too_long", f"the text has over {MAX_MENTIONS:,} handles; split it")
    if GONE.fullmatch(text.strip()):
        return Skipped("removed")
    if is_python_bytes(text):
        return Skipped("unreadable", PYTHON_BYTES)
    if options.is_table and is_nested_as_text(text):
        return Skipped("unreadable", f"the text {NESTED_AS_TEXT}")
    return without_surrogates(text)


def describe_columns(fields: dict[str, Any]) -> str:
    """Return a phrase for a message, such as "the columns id, date, text"."""
    return f"the columns {', '.join(name for name in fields if name != KNOWN)}"


def moment_of(fields: dict[str, Any], options: ReadOptions) -> Moment | Skipped:
    """Return the row's time, or why it has no usable one.

    Some platforms keep whatever time the author's program claims, the year 0 included. So where
    the row has the server's time too, that replaces a time that is invalid or far ahead of it.
    """
    value = time_as_given(fields, options)
    if value is None:
        if options.has("time", fields):
            return Skipped("no_time", "the time is empty")
        return Skipped("no_time", options.no_column_message("time"), describe_columns(fields))
    claimed = _read_time_or_skip(value, options, _zone_column(fields, options))
    server_value = first_value(fields, _SERVER_TIME_COLUMNS)
    on_server = _read_time_or_skip(server_value, options) if server_value else None
    if not isinstance(on_server, Moment):
        return claimed
    latest_believable = on_server.created_at + _MAX_TIME_AHEAD_OF_SERVER
    if isinstance(claimed, Skipped) or claimed.created_at > latest_believable:
        return on_server
    return claimed


def time_as_given(fields: dict[str, Any], options: ReadOptions) -> Any:
    """Return the row's time, unparsed, or None. A date and a time in two columns are joined."""
    value = options.value("time", fields)
    clock = first_value(fields, ("time",))
    if value is None or clock is None:
        return value
    # Beside a `date` and its `time`, another column's midnight is a real one.
    has_other_date = first_value(fields, ("date",)) not in (None, value)
    return join_day_and_clock(value, clock, midnight_is_day=not has_other_date)


def has_a_time(fields: dict[str, Any], options: ReadOptions) -> bool:
    """Return whether the row has a valid time, even one whose day and month are ambiguous."""
    try:
        return isinstance(moment_of(fields, options), Moment)
    except AmbiguousDate:
        return True


def _zone_column(fields: dict[str, Any], options: ReadOptions) -> ZoneColumn | None:
    """Return what the row's `timezone` or `tz` column says, or None if it has no such value."""
    zone = first_text(fields, "timezone", "tz")
    if not zone or is_placeholder(zone):
        return None
    return ZoneColumn(zone.strip(), time_in_id(id_as_given(fields, options)))


def _read_time_or_skip(
    value: object, options: ReadOptions, zone: ZoneColumn | None = None
) -> Moment | Skipped:
    """Parse a time, or return `Skipped` if it is invalid. An ambiguous date still raises."""
    try:
        return read_time(value, options.date_order, options.timezone, zone)
    except AmbiguousDate:
        raise
    except ValueError as error:
        return Skipped("bad_time", str(error), f"{value!r:.60}")


def _version_ids(fields: dict[str, Any], record_id: str, known: Known) -> list[str]:
    """Return the ids of the post's versions, from the first to the one in this record.

    `record_id` is this record's own id. If the platform has worked out further ids for the post, or
    the time of an edit, those stand for the later versions. Otherwise the row's edit history gives
    them. A history that lacks `record_id` is ignored, because a retweet may list its original's.
    """
    if known.other_ids or known.edited:
        ids = [record_id, *known.other_ids]
        return [*ids, f"{ids[-1]}#{known.edited}"] if known.edited else ids
    history = first_value(fields, _VERSION_COLUMNS)
    if not history:
        return [record_id]
    # A CSV export has the list as text.
    ids = list(map(str, history)) if isinstance(history, list) else re.findall(r"\d+", str(history))
    return ids[: ids.index(record_id) + 1] if record_id in ids else [record_id]


def _original_ids_as_given(fields: dict[str, Any], known: Known) -> list[str]:
    """Return the ids of the post that a retweet repeats, which may have lost digits."""
    candidates = known.original_ids or [str(first_value(fields, _ORIGINAL_ID_COLUMNS))]
    return [
        candidate
        for candidate in map(without_surrogates, candidates)
        if _LIKE_AN_ORIGINALS_ID.fullmatch(candidate) and not is_placeholder(candidate)
    ]


def _rounded_id(given_id: str, post_id: str, options: ReadOptions) -> str | None:
    """Return the post's id as the file has it if it has lost digits or may have, or else None.

    `given_id` is the id in the file. `post_id` is the one that the post got, which is a hash if the
    given one has visibly lost digits, as 6.29697E+17 has.
    """
    if options.rounded_ids and may_be_rounded(post_id):
        return post_id
    is_replaced = given_id != post_id and not exact_id(given_id)
    return given_id if is_replaced and range_before_rounding(given_id) else None


def _handle_of(fields: dict[str, Any]) -> str:
    """Return the author's handle in lower case and with no @, or "" if the row has none."""
    handle = without_surrogates(first_text(fields, *_HANDLE_COLUMNS)).strip()
    return "" if is_placeholder(handle) else handle.removeprefix("@").casefold()


def _time_of_first_version(first_id: str, edited_at: datetime) -> datetime:
    """Return when an edited post was first published, as its first version's id encodes it.

    Return the time of the edit if the id encodes no time within the day before that.
    """
    posted_at = time_in_id(first_id)
    if posted_at and posted_at <= edited_at <= posted_at + _MAX_DELAY_OF_AN_EDIT:
        return posted_at
    return edited_at


def _is_marked_as_retweet(fields: dict[str, Any], text: str) -> bool:
    """Return whether the text's start, a flag column or an embedded original shows a retweet."""
    flag = str(first_value(fields, ("is_retweet", "tweet_type"))).strip().lower()
    return (
        is_repost(text)
        or flag in ("true", "1", "1.0", "yes", "retweet")
        or isinstance(first_value(fields, _ORIGINAL_COLUMNS), dict)
    )


def _as_string(value: object) -> str | None:
    """Return a value as a string that a store can hold. Lists, objects and booleans become JSON."""
    if value is None:
        return None
    if isinstance(value, dict | list | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return without_surrogates(str(value).strip())
