"""Reads the labels of a sheet, as a spreadsheet has saved it, into the store."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from io import BufferedReader, BytesIO
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import pyarrow as pa

from tdsc.analysis.votes import a_few_days_at_a_time
from tdsc.corpora.labels import parse_label
from tdsc.database import open_database
from tdsc.errors import InputError
from tdsc.readers.formats import read_rows
from tdsc.readers.formats.rows import BadRow, Row, TableShape, find_columns, first_value
from tdsc.readers.ids import exact_id, is_rounded_from
from tdsc.records import LABELS, text_hash
from tdsc.spreadsheet import unguarded
from tdsc.storage import StoragePath
from tdsc.store.audits import Audits
from tdsc.store.layout import Store
from tdsc.store.tables import AUDIT_LABELS
from tdsc.store.writer import open_for_writing

Drawn = dict[str, Any]


class Kept(NamedTuple):
    """Some of the `labels` have `changed` an earlier one. The store lacks the `unknown` lines.

    On the `unchecked` lines, neither the id nor the text shows that the key is the row's own.
    """

    labels: int
    changed: int
    blank: int
    unknown: list[int]
    unchecked: list[int]


def keep_labels(folder: StoragePath, sheet: StoragePath, labeller: str | None) -> Kept:
    """Store the sheet's labels.

    A blank cell keeps the earlier label. If any row is invalid, nothing is stored.
    """
    rows = list(_rows_of(sheet))
    labels = {row.line: _label(row, sheet) for row in rows}
    if not any(labels.values()):
        raise InputError(f"{sheet}: no row has a label. Write negative, neutral or positive.")
    with open_for_writing(folder) as (store, commit):
        audits = Audits.read(store)
        drawn = audits.drawn.to_pylist()
        matches = _matched(rows, drawn, sheet)
        unchecked = _check_keys(rows, matches, drawn, _text_hashes(store, audits.drawn), sheet)
        before = {post["key"]: post["label"] for post in drawn}
        given: dict[str, tuple[int, str]] = {}
        for line, post in matches.items():
            if label := labels[line]:
                first, earlier = given.setdefault(post["key"], (line, label))
                if earlier != label:
                    raise InputError(
                        f"{sheet}, lines {first} and {line}: one post and target with two labels. "
                        "Keep one of them."
                    )
                if labeller or post["label"] != label:
                    post |= {"label": label, "labeller": labeller}
        if not given:
            raise InputError(
                f"{sheet}: its labelled rows are of no draw from {folder}. Only a sheet that "
                "`tdsc audit --draw` wrote for this store is a random sample of it."
            )
        audits._replace(drawn=pa.Table.from_pylist(drawn, AUDIT_LABELS)).save(commit)
    draws = {post["draw"] for post in matches.values()}
    blank = sum(post["draw"] in draws and not post["label"] for post in drawn)
    changed = sum(before[key] not in (None, label) for key, (_, label) in given.items())
    unknown = [line for line, label in labels.items() if label and line not in matches]
    return Kept(len(given), changed, blank, unknown, [x for x in unchecked if labels[x]])


def _rows_of(sheet: StoragePath) -> Iterator[Row]:
    if not sheet.is_file():
        raise InputError(f"{sheet}: no such file. Give --labels the sheet that you labelled.")
    # Keys and labels are ASCII, so a sheet whose texts a spreadsheet has recoded can be used.
    if b"\0" in (content := sheet.read().decode(errors="replace").encode()):
        raise InputError(f"{sheet}: this is a workbook, or UTF-16. Save it as CSV in UTF-8.")

    def is_header(cells: Sequence[str]) -> bool:
        if find_columns(cells, ["label"])[1:]:
            raise InputError(f"{sheet}: it has two columns called label. Rename the one to ignore.")
        return bool(find_columns(cells, ["key", "post_id"]))

    shape = TableShape(is_header)
    for row in read_rows(sheet.name, BufferedReader(BytesIO(content)), shape):
        if isinstance(row, BadRow):
            raise InputError(f"{sheet}, line {row.line}: {row.cause}. No label is kept.")
        if not find_columns(row.fields, ["label"]):
            raise InputError(f"{sheet}: it has no column called label. Put that header back.")
        yield row


def _label(row: Row, sheet: StoragePath) -> str | None:
    try:
        given = _cell(row, "label")
        return LABELS[parse_label(given)] if given else None
    except ValueError as error:
        raise InputError(f"{sheet}, line {row.line}: {error}. No label is kept.") from None


def _cell(row: Row, name: str) -> str:
    value = first_value(row.fields, [name])
    return "" if value is None else unguarded(str(value)).strip()


def _matched(rows: list[Row], drawn: list[Drawn], sheet: StoragePath) -> dict[int, Drawn]:
    """By line. A row with no key is found by its id and target, in the draw that has most rows."""
    known: dict[object, list[Drawn]] = defaultdict(list)
    for post in drawn:
        known[post["key"]].append(post)
        known[post["post_id"].lower(), post["target"].lower()].append(post)
    found = {row.line: known[_name_of(row, sheet)] for row in rows}
    sizes = Counter(post["draw"] for post in drawn)
    counts = Counter(post["draw"] for posts in found.values() for post in posts)
    matches = {}
    for line, posts in found.items():
        draw = max((x["draw"] for x in posts), key=lambda x: (counts[x], -sizes[x]), default=None)
        if len(own := [post for post in posts if post["draw"] == draw]) > 1:
            raise _without_a_key(sheet, line, "is that of several posts")
        if own:
            matches[line] = own[0]
    return matches


def _text_hashes(store: Store, drawn: pa.Table) -> dict[str, str]:
    """Return the `text_hash` of each drawn post, by its `record_hash`."""
    zone = ZoneInfo(store.settings.timezone)
    days = {f"{moment.astimezone(zone):%F}" for moment in drawn["created_at"].to_pylist()}
    with open_database() as database:
        database.create_list("drawn", drawn["record_hash"].to_pylist())
        query = (
            "select record_hash, text_hash from stored_records where record_hash in (from drawn)"
        )
        return dict(
            pair
            for _ in a_few_days_at_a_time(database, store, days & {*store.manifest.days}, "records")
            for pair in database.rows(query)
        )


def _check_keys(
    rows: list[Row],
    matches: dict[int, Drawn],
    drawn: list[Drawn],
    text_hashes: dict[str, str],
    sheet: StoragePath,
) -> list[int]:
    """Refuse the sheet if a row has the id, target or text of another drawn post than its key's.

    A value that no drawn post has proves nothing: spreadsheets round ids and recode texts, and a
    rescore may rename a target. Return the lines on which both the id and the text are like that.
    """

    def values_of(post: Drawn) -> dict[str, str | None]:
        own = {name: post[name].lower() for name in ("post_id", "target")}
        return own | {"text": text_hashes.get(post["record_hash"])}

    known = {pair for post in drawn for pair in values_of(post).items()}
    unchecked = []
    for row in (row for row in rows if row.line in matches):
        expected = values_of(matches[row.line])
        given = {name: _cell(row, name).lower() for name in ("post_id", "target")}
        given["text"] = text_hash(_cell(row, "text"))
        if is_rounded_from(given["post_id"], expected["post_id"] or ""):
            del given["post_id"]  # its own id, rounded, may happen to be another's
        for name, value in given.items():
            if value != expected[name] and (name, value) in known:
                raise InputError(
                    f"{sheet}, line {row.line}: its {name} is that of another row than its key's, "
                    "as after sorting only some columns. Undo that, so that each row has the key "
                    "that it was drawn with. No label is kept."
                )
        if all(given.get(name) != expected[name] for name in ("post_id", "text")):
            unchecked.append(row.line)
    return unchecked


def _name_of(row: Row, sheet: StoragePath) -> str | tuple[str, str]:
    key, post_id, target = (_cell(row, name).lower() for name in ("key", "post_id", "target"))
    if post_id and not (key or exact_id(post_id)):
        raise _without_a_key(sheet, row.line, "has lost digits")
    return key or (post_id, target)


def _without_a_key(sheet: StoragePath, line: int, fault: str) -> InputError:
    return InputError(
        f"{sheet}, line {line}: it has no key, and its id {fault}. "
        "Put back the key column of the sheet as it was drawn."
    )
