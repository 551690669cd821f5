"""From a row's fields to a post."""

import json
import re
from datetime import UTC, datetime, time, timedelta
from typing import Any, NamedTuple

from tdsc.formats.rows import BadRow, Row, find_columns, first_value
from tdsc.posts.columns import Reading
from tdsc.posts.edits import first_time, versions
from tdsc.posts.ids import derived_id, exact_id, is_placeholder
from tdsc.posts.languages import other_language
from tdsc.posts.times import AmbiguousDate, parse_time
from tdsc.records import MAX_TEXT_LENGTH, Post
from tdsc.text import without_surrogates

_INSIDE_AUTHOR = ("id_str", "id", "did", "screen_name", "username", "handle", "name")
_ORIGINALS = ("retweeted_status", "retweeted_tweet")
_ORIGINAL_IDS = ("retweeted_status.id", "referenced_tweets.retweeted.id", "retweet_id")
_CLOCK_ERROR = timedelta(days=1)
_CLOCK = re.compile(r"\d\d?:\d\d.*")


class Skipped(NamedTuple):
    """Without a cause, nothing is wrong with the record or its file."""

    reason: str
    cause: str = ""


def to_post(row: Row | BadRow, reading: Reading) -> Post | Skipped:
    if isinstance(row, BadRow):
        return Skipped("unreadable", row.cause)
    fields = row.fields
    if isinstance(text := _text(fields, reading), Skipped):
        return text
    if isinstance(moment := _moment(fields, reading), Skipped):
        return moment
    if other_language(fields, text, reading.languages):
        return Skipped("other_language")
    author, given_id = _author(fields, reading), _as_text(reading.value("id", fields))
    own_id = given_id and not is_placeholder(given_id) and exact_id(given_id)
    own_id = own_id or derived_id(moment, author, text)
    post_id, *edit_ids = map(without_surrogates, versions(fields, own_id))
    created_at = first_time(post_id, moment) if edit_ids else moment
    return Post(
        post_id=post_id,
        created_at=created_at,
        day=created_at.astimezone(reading.timezone).date().isoformat(),
        author=author,
        text=text,
        is_retweet=_is_retweet(fields, text),
        kept=[_as_text(first_value(fields, (name,))) for name in reading.keep_columns],
        edit_ids=edit_ids,
    )


def time_value(fields: dict[str, Any], reading: Reading) -> Any:
    """A date and a time of day in two columns are joined."""
    value, clock = reading.value("time", fields), first_value(fields, ("time",))
    if value is not None and ":" not in str(value) and _CLOCK.fullmatch(str(clock)):
        return value if str(value).isdigit() else f"{value} {clock}"
    return value


def mangled_id_column(fields: dict[str, Any], reading: Reading) -> str | None:
    for column in find_columns(fields, reading.names("id", fields)):
        if (value := first_value(fields, (column,))) is not None:
            return column if exact_id(value) is None else None
    return None


def _text(fields: dict[str, Any], reading: Reading) -> str | Skipped:
    value = reading.value("text", fields)
    if value is None and not reading.has("text", fields):
        return Skipped("no_text", reading.no_column("text", fields))
    if value is None:
        return Skipped("empty_text")
    if not isinstance(value, str | int | float):
        return Skipped("no_text", f"the text is a {type(value).__name__}; check --text-column")
    if len(text := str(value)) > MAX_TEXT_LENGTH:
        return Skipped("too_long", f"the text is over {MAX_TEXT_LENGTH:,} characters; split it")
    return without_surrogates(text)


def _moment(fields: dict[str, Any], reading: Reading) -> datetime | Skipped:
    if (value := time_value(fields, reading)) is None:
        is_empty = reading.has("time", fields)
        cause = "the time is empty" if is_empty else reading.no_column("time", fields)
        return Skipped("no_time", cause)
    moment = _parsed(value, reading)
    # A Bluesky post's time is whatever its author's program claims, the year 0 included.
    indexed = _parsed(fields["indexedAt"], reading) if fields.get("indexedAt") else None
    if isinstance(indexed, datetime) and (
        isinstance(moment, Skipped) or moment > indexed + _CLOCK_ERROR
    ):
        return indexed
    return moment


def _parsed(value: object, reading: Reading) -> datetime | Skipped:
    try:
        moment = parse_time(value, reading.date_order)
    except AmbiguousDate:
        raise
    except ValueError as error:
        return Skipped("bad_time", str(error))
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time(), reading.timezone)
    return moment.astimezone(UTC)


def _author(fields: dict[str, Any], reading: Reading) -> str:
    author = reading.value("author", fields)
    if isinstance(author, dict):
        author = first_value(author, _INSIDE_AUTHOR)
    if is_placeholder(name := _as_text(author) or ""):
        return ""
    return (exact_id(name) or name).strip().removeprefix("@").casefold()


def _is_retweet(fields: dict[str, Any], text: str) -> bool:
    flag = str(first_value(fields, ("is_retweet", "tweet_type"))).strip().lower()
    return (
        text.startswith("RT @")
        or flag in ("true", "1", "1.0", "yes", "retweet")
        or isinstance(first_value(fields, _ORIGINALS), dict)
        or str(first_value(fields, _ORIGINAL_IDS))[:1].isdigit()
    )


def _as_text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, dict | list | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return without_surrogates(str(value).strip())
