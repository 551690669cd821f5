"""The conversion of one row into a `Post`, or into the reason why it is skipped."""

import re
from datetime import datetime, timedelta
from typing import Any

from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import Moment
from tdsc.readers.fields.author import author_as_given, handle_of
from tdsc.readers.fields.platform import choose_platform
from tdsc.readers.fields.post_id import choose_id
from tdsc.readers.fields.text import text_of
from tdsc.readers.fields.time import moment_of
from tdsc.readers.fields.time_in_id import id_in_own_link
from tdsc.readers.formats.column_lookup import as_string, filled_cells, first_value
from tdsc.readers.formats.rows import BadRow, Row
from tdsc.readers.ids import derived_id, exact_id, is_sound_id
from tdsc.readers.languages import language_of
from tdsc.readers.platforms.base import Known
from tdsc.readers.platforms.registry import (
    PLATFORMS,
    columns_for,
    known_of,
    time_of_version,
)
from tdsc.readers.reposts import is_marked_as_repost, original_ids_as_given
from tdsc.readers.rounded_ids import (
    may_be_rounded,
    may_be_spreadsheet_rounded,
    range_before_rounding,
)
from tdsc.readers.skipped import Skipped
from tdsc.readers.text_repair import NESTED_AS_TEXT, is_nested_as_text, repair_text, unrepaired_text
from tdsc.records import Post
from tdsc.text import without_surrogates

_STRAY_LINE = "neither a text nor a time; if it continues the text above, put that text in quotes"
_STRAY_SHEET_ROW = "neither a text nor a time; if it is a total or a note, delete the row"

_VERSION_COLUMNS = columns_for("versions")
_COLUMNS_THAT_MARK_AN_AD = ("promoted", "is_promoted", "is_ad", "product_type")
_MAX_DELAY_OF_AN_EDIT = timedelta(days=1)


def to_post(row: Row | BadRow, options: ReadOptions) -> Post | Skipped:
    """Return the post that a row holds, or why the row is skipped.

    Raise `AmbiguousDate` if its date needs an order of day and month that `options` lack.
    """
    if isinstance(row, BadRow):
        return Skipped("unreadable", options.with_encoding_advice(row.cause))
    fields = row.fields
    known = known_of(fields)
    if known.is_private or (known.is_in_private_group and not options.private_groups):
        return Skipped("private")
    if _is_advertisement(fields):
        return Skipped("advertisement")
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
) -> Post | Skipped:
    """Build the post of a row whose time and text are valid, with its ids, author and platform.

    `written_text` is as the file has it, and `text` is the same after any repair. The row is
    skipped if its id or its author cannot be read.
    """
    known = known_of(fields)
    id_cell = choose_id(fields, options)
    if isinstance(id_cell, Skipped):
        return id_cell
    author = author_as_given(fields, options)
    if options.is_table and is_nested_as_text(author):
        return Skipped("unreadable", f"the author {NESTED_AS_TEXT}")
    is_author_unknown = not exact_id(author) or (
        options.rounded_authors and may_be_spreadsheet_rounded(author)
    )
    given_id = id_cell.value if id_cell else ""
    if not (given_id and is_sound_id(given_id)):
        given_id = id_in_own_link(fields, moment) or given_id
    record_id = exact_id(given_id) or derived_id(moment.created_at, author, written_text)
    post_id, *edit_ids = map(without_surrogates, _version_ids(fields, record_id, known))
    created_at = moment.created_at
    if edit_ids:
        created_at = _time_of_first_version(post_id, edited_at=created_at)
    original_ids = original_ids_as_given(fields)
    platform = choose_platform(fields, post_id, created_at)
    if platform in PLATFORMS and not edit_ids:
        edit_ids = list(filter(None, [PLATFORMS[platform].id_in_other_exports(post_id)]))
    unrepaired = text if text == written_text else unrepaired_text(written_text, options.is_table)
    return Post(
        post_id=post_id,
        created_at=created_at,
        day=created_at.astimezone(options.timezone).date().isoformat(),
        author="" if is_author_unknown else author,
        text=text,
        is_retweet=bool(original_ids) or is_marked_as_repost(fields, text),
        kept=[as_string(first_value(fields, (name,))) for name in options.keep_columns],
        edit_ids=edit_ids,
        platform=platform,
        language=language,
        original_ids=tuple(filter(None, map(exact_id, original_ids))),
        rounded_id=_rounded_id(given_id, post_id, options),
        is_confirmed=known.is_id_confirmed and options.worked_out_value("id", fields) is not None,
        handle=handle_of(fields) if author.isdigit() and not is_author_unknown else "",
        utc_offset=moment.utc_offset,
        time_precision=moment.precision,
        unrepaired_text=None if unrepaired == text else unrepaired,
    )


def is_wanted_language(language: str | None, options: ReadOptions) -> bool:
    """Return whether posts in this language are kept. Those of an unknown language always are."""
    return not language or not options.languages or language in options.languages


def _is_advertisement(fields: dict[str, Any]) -> bool:
    """Return whether a row is marked as paid for, as those in a browser's capture may be."""
    marks = filled_cells(fields, _COLUMNS_THAT_MARK_AN_AD)
    return any(str(cell.value).strip().lower() in ("true", "1", "yes", "ad") for cell in marks)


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


def _rounded_id(given_id: str, post_id: str, options: ReadOptions) -> str | None:
    """Return the post's id as the file has it if it has lost digits or may have, or else None.

    `given_id` is the id in the file. `post_id` is the one that the post got, which is a hash if the
    given one has visibly lost digits, as 6.29697E+17 has.
    """
    if options.rounded_ids and may_be_rounded(post_id):
        return post_id
    is_replaced = given_id != post_id and not exact_id(given_id)
    return given_id if is_replaced and range_before_rounding(given_id) else None


def _time_of_first_version(first_id: str, edited_at: datetime) -> datetime:
    """Return when an edited post was first published, as its first version's id encodes it.

    Return the time of the edit if the id encodes no time within the day before that.
    """
    posted_at = time_of_version(first_id)
    if posted_at and posted_at <= edited_at <= posted_at + _MAX_DELAY_OF_AN_EDIT:
        return posted_at
    return edited_at
