"""Matches a sheet's rows with the drawn posts, and refuses a sheet whose columns were mixed up."""

from collections import Counter, defaultdict
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa

from tdsc.analysis.day_batches import attach_in_batches
from tdsc.audit.read_sheet import NOTHING_STORED, cell_of
from tdsc.database import open_database
from tdsc.errors import InputError
from tdsc.readers.formats.rows import Row
from tdsc.readers.ids import exact_id
from tdsc.readers.rounded_ids import is_rounded_from
from tdsc.records import text_hash
from tdsc.storage import StoragePath
from tdsc.store.reader import Store

DrawnPost = dict[str, Any]
"""A row of the store's audits.parquet."""


def match_rows(rows: list[Row], drawn: list[DrawnPost], sheet: StoragePath) -> dict[int, DrawnPost]:
    """Return the drawn post that each row stands for, by line. A row that fits none is left out.

    A row with no key is found by its id and target. If several draws have that post, the one that
    fits most of the sheet's rows is taken, and of two that fit equally well, the smaller.
    """
    known: dict[object, list[DrawnPost]] = defaultdict(list)
    for post in drawn:
        known[post["key"]].append(post)
        known[post["post_id"].lower(), post["target"].lower()].append(post)
    candidates = {row.line: known[_key_or_id(row, sheet)] for row in rows}
    sizes = Counter(post["draw"] for post in drawn)
    rows_fitted = Counter(post["draw"] for posts in candidates.values() for post in posts)
    matches = {}
    for line, posts in candidates.items():
        if not posts:
            continue
        draws = [post["draw"] for post in posts]
        best_draw = max(draws, key=lambda draw: (rows_fitted[draw], -sizes[draw]))
        if draws.count(best_draw) > 1:
            raise _missing_key_error(sheet, line, "is that of several posts")
        matches[line] = posts[draws.index(best_draw)]
    return matches


def check_keys(
    rows: list[Row],
    matches: dict[int, DrawnPost],
    drawn: list[DrawnPost],
    text_hashes: dict[str, str],
    sheet: StoragePath,
) -> list[int]:
    """Refuse the sheet if a row has the id, target or text of another drawn post than its key's.

    A value that no drawn post has proves nothing: spreadsheets round ids and recode texts, and a
    rescore may rename a target. Return the lines on which both the id and the text are like that,
    so that the key alone was trusted. `text_hashes` is the result of `text_hashes_of`.
    """

    def values_of(post: DrawnPost) -> dict[str, str | None]:
        return {
            "post_id": post["post_id"].lower(),
            "target": post["target"].lower(),
            "text": text_hashes.get(post["record_hash"]),
        }

    drawn_values = {pair for post in drawn for pair in values_of(post).items()}
    unchecked = []
    for row in rows:
        if row.line not in matches:
            continue
        expected = values_of(matches[row.line])
        given = {column: cell_of(row, column).lower() for column in ("post_id", "target")}
        given["text"] = text_hash(cell_of(row, "text"))
        if is_rounded_from(given["post_id"], expected["post_id"] or ""):
            del given["post_id"]  # its own id, rounded, may happen to be another's
        for column, value in given.items():
            if value != expected[column] and (column, value) in drawn_values:
                raise InputError(
                    f"{sheet}, line {row.line}: its {column} and its key belong to different "
                    "rows, as happens when only some columns are sorted. Undo that sort, so that "
                    f"each row has the key that it was drawn with. {NOTHING_STORED}"
                )
        if all(given.get(column) != expected[column] for column in ("post_id", "text")):
            unchecked.append(row.line)
    return unchecked


def text_hashes_of(store: Store, drawn: pa.Table) -> dict[str, str]:
    """Return the `text_hash` of each drawn post, by its `record_hash`."""
    zone = ZoneInfo(store.settings.timezone)
    days = {f"{moment.astimezone(zone):%F}" for moment in drawn["created_at"].to_pylist()}
    days.intersection_update(store.manifest.days)
    query = "select record_hash, text_hash from stored_records where record_hash in (from drawn)"
    hashes: dict[str, str] = {}
    with open_database() as database:
        database.create_list("drawn", drawn["record_hash"].to_pylist())
        for _ in attach_in_batches(database, store, days, "records"):
            hashes.update(database.rows(query))
    return hashes


def _key_or_id(row: Row, sheet: StoragePath) -> str | tuple[str, str]:
    """Return what to look a row up by: its key, or else its id and target, in lower case.

    A row with no key is refused if a spreadsheet has rounded its id.
    """
    key, post_id, target = (cell_of(row, column).lower() for column in ("key", "post_id", "target"))
    if key:
        return key
    if post_id and not exact_id(post_id):
        raise _missing_key_error(sheet, row.line, "has lost digits")
    return post_id, target


def _missing_key_error(sheet: StoragePath, line: int, fault_of_id: str) -> InputError:
    """Return the error for a row that has no key, and whose id does not identify one post."""
    return InputError(
        f"{sheet}, line {line}: it has no key, and its id {fault_of_id}. "
        "Put back the key column of the sheet as it was drawn."
    )
