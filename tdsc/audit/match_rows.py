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
    """Match each row of a filled-in audit sheet with the post that was drawn for it.

    The result is by line number, and leaves out a row that fits no post. A row is found by its
    `key` cell, or without one by its id and target. If several draws have that post, the one that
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
    """Refuse an audit sheet whose rows were mixed up, as by sorting only some of its columns.

    A row's `key` cell says which drawn post it is. The row is mixed up if it has the id, target or
    text of another drawn post. A value that no drawn post has proves nothing: spreadsheets round
    ids and recode texts, and a rescore may rename a target. Return the lines on which both the id
    and the text are like that, so that the key alone was trusted. `text_hashes` has the hash of
    each drawn post's text, by its `record_hash`.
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
    """Look up the hash of the text of each post drawn for an audit, by the post's `record_hash`.

    The hashes let a sheet's texts be checked even if the store keeps no text.
    """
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
    """Return what identifies a row of an audit sheet: its `key` cell, or else its id and target.

    All are in lower case. A row with no key is refused if a spreadsheet has rounded its id.
    """
    key, post_id, target = (cell_of(row, column).lower() for column in ("key", "post_id", "target"))
    if key:
        return key
    if post_id and not exact_id(post_id):
        raise _missing_key_error(sheet, row.line, "has lost digits")
    return post_id, target


def _missing_key_error(sheet: StoragePath, line: int, fault_of_id: str) -> InputError:
    """Return the error for an audit sheet's row that has no key, and whose id names no one post.

    `fault_of_id` says what is wrong with the id, such as "has lost digits".
    """
    return InputError(
        f"{sheet}, line {line}: it has no key, and its id {fault_of_id}. "
        "Put back the key column of the sheet as it was drawn."
    )
