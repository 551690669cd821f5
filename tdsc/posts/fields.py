"""From a row's fields to a post."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from tdsc.formats.rows import BadRow, Row, find_columns, first_value
from tdsc.posts.ids import derived_id, exact_id
from tdsc.posts.times import DateOrder, parse_time
from tdsc.records import MAX_TEXT_LENGTH, Post
from tdsc.text import without_surrogates

_SPELLINGS = {
    "text": "full_text text tweet_text post_text raw_content content tweet body message post",
    "time": "created_at tweet_created_at created_utc timestamp datetime posted_at published_at "
    "created date time",
    "id": "post_id tweet_id status_id id_str id uri",
    "author": "author_id user_id_str user_id author user username user_screen_name screen_name "
    "handle user_name account",
}
_USUAL_COLUMNS = {field: tuple(names.split()) for field, names in _SPELLINGS.items()}
_INSIDE_AUTHOR = ("id_str", "id", "did", "screen_name", "username", "handle", "name")
_CLOCK = re.compile(r"\d\d?:\d\d.*")


@dataclass(frozen=True)
class Reading:
    """How to read rows. `columns` has the user's own choice for text, time, id or author."""

    columns: dict[str, str]
    timezone: ZoneInfo
    keep_columns: tuple[str, ...] = ()
    date_order: DateOrder | None = None

    def names(self, field: str) -> tuple[str, ...]:
        return (self.columns[field],) if field in self.columns else _USUAL_COLUMNS[field]

    def is_header(self, cells: Sequence[str]) -> bool:
        has_field = [bool(find_columns(cells, self.names(field))) for field in _USUAL_COLUMNS]
        return sum(has_field) > 1


class Skipped(NamedTuple):
    reason: str
    cause: str


def is_readable(result: Post | Skipped) -> bool:
    """A post with no text is dropped, but nothing is wrong with its file."""
    return isinstance(result, Post) or result.reason == "empty_text"


def to_post(row: Row | BadRow, reading: Reading) -> Post | Skipped:
    if isinstance(row, BadRow):
        return Skipped("unreadable", row.cause)
    fields = row.fields
    for field in ("text", "time"):
        if not find_columns(fields, reading.names(field)):
            return Skipped(f"no_{field}", no_column(field, fields, reading))
    text = first_value(fields, reading.names("text"))
    if text is None:
        return Skipped("empty_text", "the text is empty")
    if not isinstance(text, str | int | float):
        return Skipped("no_text", f"the text is a {type(text).__name__}; check --text-column")
    if len(text := without_surrogates(str(text))) > MAX_TEXT_LENGTH:
        return Skipped("too_long", f"the text is over {MAX_TEXT_LENGTH:,} characters; split it")
    if (when := time_value(fields, reading)) is None:
        return Skipped("no_time", "the time is empty")
    try:
        moment = parse_time(when, reading.date_order)
    except ValueError as error:
        return Skipped("bad_time", str(error))
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time(), reading.timezone)
    created_at, author = moment.astimezone(UTC), _author(fields, reading)
    given_id = first_value(fields, reading.names("id"))
    post_id = None if given_id is None else exact_id(_as_text(given_id))
    return Post(
        post_id=post_id or derived_id(created_at, author, text),
        created_at=created_at,
        day=moment.astimezone(reading.timezone).date().isoformat(),
        author=author,
        text=text,
        is_retweet=_is_retweet(fields, text),
        kept=[_as_text(first_value(fields, (name,))) for name in reading.keep_columns],
    )


def no_column(field: str, fields: dict[str, Any], reading: Reading) -> str:
    wanted = f"column {reading.columns[field]!r}" if field in reading.columns else f"{field} column"
    return f"no {wanted} among {', '.join(fields):.200}. Name one with --{field}-column"


def time_value(fields: dict[str, Any], reading: Reading) -> Any:
    """A date and a time of day in two columns are joined."""
    value, clock = first_value(fields, reading.names("time")), first_value(fields, ("time",))
    if value is not None and ":" not in str(value) and _CLOCK.fullmatch(str(clock)):
        return value if str(value).isdigit() else f"{value} {clock}"
    return value


def mangled_id_column(fields: dict[str, Any], reading: Reading) -> str | None:
    for column in find_columns(fields, reading.names("id")):
        if (value := first_value(fields, (column,))) is not None:
            return column if exact_id(value) is None else None
    return None


def _author(fields: dict[str, Any], reading: Reading) -> str:
    author = first_value(fields, reading.names("author"))
    if isinstance(author, dict):
        author = first_value(author, _INSIDE_AUTHOR)
    name = _as_text(author) or ""
    return (exact_id(name) or name).strip().removeprefix("@").casefold()


def _is_retweet(fields: dict[str, Any], text: str) -> bool:
    flag = str(first_value(fields, ("is_retweet",))).strip().lower()
    has_original = isinstance(fields.get("retweeted_status"), dict)
    return text.startswith("RT @") or has_original or flag in ("true", "1", "1.0", "yes")


def _as_text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, dict | list | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return without_surrogates(str(value).strip())
