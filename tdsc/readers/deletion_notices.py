"""The ids to purge, from a list, a table's id column or the platforms' deletion notices."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from tdsc.errors import InputError
from tdsc.readers.columns import ReadOptions
from tdsc.readers.fields import to_post
from tdsc.readers.formats import DAMAGE, decompressed, kind_of
from tdsc.readers.formats.delimited import NO_HEADER
from tdsc.readers.formats.lines import line_fault, read_lines
from tdsc.readers.formats.rows import BadRow, Row, TableShape
from tdsc.readers.ids import exact_id
from tdsc.readers.platforms import (
    completed,
    deletion_in,
    id_in_link,
    is_long_list,
    is_trusted_somewhere,
    posts_in,
    rows_in_zip,
)
from tdsc.readers.unpacking import file_rows
from tdsc.records import Post
from tdsc.storage import StoragePath
from tdsc.text import without_surrogates

_HEADER_OF_POSTS = re.compile(
    r"\W*(?:tweet|post|status)?[ _-]?(?:id|url|link|uri)?s?\W*", re.IGNORECASE
)
_CELL = re.compile(r"=?\"\d+\"|\d,\d+[eE]\+\d+|[^\s,;|\"\[\]]+")


@dataclass
class Deletions:
    """`ids` are listed ones, and `notices` has the platform and id of each deletion notice.

    `posts` counts whole posts, which are left alone: a stream has them among its notices.
    """

    ids: set[str] = field(default_factory=set)
    notices: set[tuple[str, str]] = field(default_factory=set)
    posts: int = 0
    broken: list[BadRow] = field(default_factory=list)

    def add(self, line: int, value: object) -> None:
        text = without_surrogates(str(value).strip().removeprefix('"').removesuffix('"'))
        is_link = text.startswith(("http://", "https://"))
        if linked := id_in_link(text):
            self.ids.add(linked)
        elif is_link:
            self.broken.append(BadRow(line, "this link does not hold a post's id; give the id"))
        elif post_id := exact_id(value if text[:1] == "=" else text):
            self.ids.add(post_id)
        elif text:
            self.broken.append(BadRow(line, f"{text} has lost digits; save the ids as text"))


def read_deletions(path: StoragePath, encoding: str | None = None) -> Deletions:
    """In a table, every row's id counts. In JSON, a record with a text and a time is a post."""
    if not path.is_file():
        raise InputError(f"{path}: no such file. Give --ids a file of ids or deletion notices.")
    options, found = ReadOptions(encoding=encoding), Deletions()
    has_records = is_stream = False
    shape = TableShape(
        is_header=lambda cells: options.has("id", dict.fromkeys(cells)),
        is_row=lambda fields: str(options.value("id", fields)).isdigit(),
        encoding=encoding,
        is_long_list=is_long_list,
        rows_in_zip=rows_in_zip,
    )
    with path.open() as file:
        is_table = (kind := kind_of(path.name, file, encoding)) in ("CSV", "Parquet", "Excel")
    with path.open() as file:
        for row in file_rows(path, file, shape):
            if isinstance(row, Row):
                has_records |= _take(row, options, is_table, found)
                if found.posts and not is_stream:
                    is_stream = _is_of_a_platform(row.fields, options)
            elif row.spoils_file and row.cause != NO_HEADER:  # a list may be one long line
                cause = options.with_remedy(row.cause)
                raise InputError(f"{path}, line {row.line}: {cause}. Nothing is purged.")
            else:
                found.broken.append(row._replace(cause=options.with_remedy(row.cause)))
    if found.posts and not (is_stream or found.ids or found.notices):
        raise InputError(
            f"{path}: this has whole posts, and no deletion notice. Nothing is purged. "
            "To purge these posts, give their ids alone, or as a CSV file."
        )
    if not has_records and kind in ("Parquet", "Excel"):
        raise InputError(
            f"{path}: no id is found. Nothing is purged. Head the column of ids or links with `id`."
        )
    return found if has_records else _read_list(path, options)


def _take(row: Row, options: ReadOptions, is_table: bool, found: Deletions) -> bool:
    """Whether the row is a notice or a post, or has an id column."""
    fields = completed(row.fields)
    if deletion := deletion_in(fields):
        platform, given = deletion
        if post_id := exact_id(given):
            found.notices.add((platform, without_surrogates(post_id)))
        else:
            found.add(row.line, given)
    elif (inside := posts_in(fields)) is not None and not (is_table and "action" not in fields):
        found.posts += len(inside)
    elif not options.has("id", fields):
        found.broken.append(BadRow(row.line, "neither a deletion notice nor an id"))
        return False
    elif not is_table and _is_whole_post(fields, options):
        found.posts += 1
    elif (listed := options.value("id", fields)) is not None:
        if _is_row_number(str(listed).strip()) and _links_to_a_post(fields):
            cause = "a row number beside a link may not be the post's id; list the links alone"
            found.broken.append(BadRow(row.line, cause))
            return True
        found.add(row.line, listed)
    return True


def _is_row_number(listed: str) -> bool:
    return not (id_in_link(listed) or is_trusted_somewhere(exact_id(listed) or listed))


def _links_to_a_post(fields: dict[str, Any]) -> bool:
    return any(id_in_link(str(value)) for value in fields.values())


def _is_whole_post(fields: dict[str, Any], options: ReadOptions) -> bool:
    """Some APIs send a `text` with no time, unless asked for one."""
    return options.has("text", fields) and (options.has("time", fields) or "text" in fields)


def _is_of_a_platform(fields: dict[str, Any], options: ReadOptions) -> bool:
    """A platform's stream may well have no notice on some night."""
    post = to_post(Row(0, completed(fields)), replace(options, date_order="day-first"))
    return posts_in(fields) is not None or (isinstance(post, Post) and bool(post.platform))


def _read_list(path: StoragePath, options: ReadOptions) -> Deletions:
    """One id a line, or all on one line. More columns need a header that says which is the id."""
    with path.open() as file:
        try:
            every_line = read_lines(decompressed(path.name, file), options.encoding)
            lines = [pair for pair in every_line if pair[1].strip()]
        except DAMAGE as error:
            raise InputError(f"{path}: cannot be read ({error}). Fetch it again.") from error
    found = Deletions()
    has_digit = [bool(re.search(r"\d", line) or line_fault(line)) for _, line in lines[:2]]
    if has_digit == [False, True]:
        number, header = lines.pop(0)
        if not _HEADER_OF_POSTS.fullmatch(header):
            raise InputError(
                f"{path}, line {number}: not an id, and not the header of posts' ids. "
                "If these are posts, head their column with `id`."
            )
    for number, line in lines:
        cells = _CELL.findall(line)
        if line_fault(line) or "{" in line or (len(cells) > 1 and len(lines) > 1):
            cause = line_fault(line) or (
                "not an id or a deletion notice. "
                "Write one id a line, or head their column with `id`"
            )
            raise InputError(f"{path}, line {number}: {options.with_remedy(cause)}.")
        for cell in cells:
            found.add(number, cell)
    return found
