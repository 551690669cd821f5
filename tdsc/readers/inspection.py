"""Reads the start of each file as a run would, and lists all that is wrong with it at once."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from pydantic import BaseModel

from tdsc.readers.column_suggestions import suggest_column, values_by_column
from tdsc.readers.columns import FIELDS, ReadOptions
from tdsc.readers.counts import Problem, notes_on_file
from tdsc.readers.dates import AmbiguousDate
from tdsc.readers.fields import Skipped, author_as_given, has_a_time, text_of, to_post
from tdsc.readers.file_check import FileCheck
from tdsc.readers.formats import kind_of
from tdsc.readers.formats.rows import BadRow, Row
from tdsc.readers.platforms import KNOWN, why_no_author
from tdsc.readers.sources import (
    GONE_OR_CLOSED,
    ROWS_SEARCHED,
    ParsedRow,
    Source,
    cannot_be_read,
    date_order_of,
    options_for,
    rows_of,
)
from tdsc.readers.unpacking import Notice, post_rows
from tdsc.records import Post

RECORDS_SAMPLED = 5_000
LEAST_RECORDS_OF_A_FILE = 50
AUTHORS_SAMPLED = 200
FILES_INSPECTED = 50
"""By a run. `tdsc inspect` looks at every file."""

_NO_INTERVAL = ", so no day has an interval"

Rows = Sequence[Row | BadRow | Notice]


class Inspection(BaseModel):
    """Of a file's first `records`, which are all if it `is_whole`.

    `taken` has the column for each field. `flags` are those that seem to be missing. Days,
    languages and platforms are as with those flags, and the other counts as without.
    """

    file: str
    format: str | None = None
    columns: list[str] = []
    taken: dict[str, str | None] = dict.fromkeys(FIELDS)
    records: int = 0
    is_whole: bool = True
    posts: int = 0
    notices: int = 0
    skipped: dict[str, int] = {}
    platforms: dict[str, int] = {}
    first_day: str | None = None
    last_day: str | None = None
    languages: dict[str, int] = {}
    is_set_aside: bool = False
    problems: list[str] = []
    flags: list[str] = []


def inspect_sources(sources: Sequence[Source]) -> list[Inspection]:
    most = max(RECORDS_SAMPLED // max(len(sources), 1), LEAST_RECORDS_OF_A_FILE)
    return [_inspect(source, most) for source in sources]


def first_authors(source: Source) -> list[str]:
    try:
        rows = list(islice(rows_of(source), AUTHORS_SAMPLED))
    except GONE_OR_CLOSED:
        return []
    return [author_as_given(row.fields, source.options) for row in rows if isinstance(row, Row)]


def _inspect(source: Source, most: int) -> Inspection:
    try:
        with source.file.path.open() as file:
            kind = kind_of(source.name, file, source.options.encoding)
            file.seek(0)
            rows = list(islice(post_rows(source.file.path, file, source.options), most + 1))
        found = Inspection(file=source.name, format=kind, is_whole=len(rows) <= most)
        _fill(found, source, rows[:most])
    except GONE_OR_CLOSED as error:
        return Inspection(file=source.name, is_set_aside=True, problems=[cannot_be_read(error)])
    return found


def _fill(found: Inspection, source: Source, rows: Rows) -> None:
    options = options_for(source, rows)
    records = [row.fields for row in rows if isinstance(row, Row)]
    found.columns = list(dict.fromkeys(x for fields in records for x in fields if x != KNOWN))
    found.taken = {field: _column_taken(field, records, options) for field in FIELDS}
    as_given = _Sample(source, rows, options)
    _fill_counts(found, as_given)

    missing = _missing_columns(records, options)
    if as_given.report.no_author and (why := why_no_author(source.file.path.name, records[0])):
        missing.pop("author", None)
        found.problems.append(f"no author is found{_NO_INTERVAL}; {why}")
    found.problems += [_no_column(field, column, options) for field, column in missing.items()]
    if missing:
        found.problems.append(f"its columns are {', '.join(found.columns)}")

    # Reading again with the suggested columns shows the problems that would come next.
    mended = as_given
    if suggested := {field: column for field, column in missing.items() if column}:
        found.flags = [f"--{field}-column {shlex.quote(x)}" for field, x in suggested.items()]
        mended = _Sample(source, rows, replace(options, columns=options.columns | suggested))
    _fill_problems(found, mended, told=[options.no_column(field) for field in missing])
    _fill_contents(found, mended)


def _fill_counts(found: Inspection, sample: "_Sample") -> None:
    found.records, found.notices = len(sample.posts) + sample.skipped.total(), sample.notices
    found.is_set_aside = bool(sample.report.fault)
    skipped = sample.skipped.copy()
    if not found.is_set_aside:
        found.posts = len(sample.posts)
    elif sample.posts:
        skipped["file_set_aside"] = len(sample.posts)
    found.skipped = dict(skipped.most_common())


def _fill_problems(found: Inspection, sample: "_Sample", told: list[str]) -> None:
    found.problems += _grouped([x for x in sample.report.problems if x.cause not in told])
    if sample.doubt:
        found.problems.append(sample.doubt)
        found.flags.append("--date-order ORDER")
    if sample.report.has_undecoded:
        found.flags.append("--encoding NAME")
    if not found.is_whole:  # posts may yet come
        sample.report.no_posts = None
    found.problems += [note.removesuffix(".") for note in notes_on_file(sample.report)]


def _fill_contents(found: Inspection, sample: "_Sample") -> None:
    if days := [post.day for post in sample.posts]:
        found.first_day, found.last_day = min(days), max(days)
    platforms = Counter(post.platform for post in sample.posts if post.platform)
    found.platforms = dict(platforms.most_common())
    found.languages = dict(sample.languages.most_common())


class _Sample:
    """Unlike a run, it reads on past a fault. `doubt` is about the order of day and month."""

    def __init__(self, source: Source, rows: Rows, options: ReadOptions) -> None:
        self.posts: list[Post] = []
        self.skipped: Counter[str] = Counter()
        self.languages: Counter[str] = Counter()
        self.notices = 0
        self.doubt: str | None = None
        self._is_doubt_final = False
        self._source, self._options = source, options
        check = FileCheck(source._replace(options=options))
        for row in rows:
            if isinstance(row, Notice):
                self.notices += 1
                check.take(row)
            else:
                result = self._read(row)
                self._count(result)
                check.take(ParsedRow(row, result))
        self.report = check.final_report()
        if self._is_doubt_final and not self.report.fault:
            self.report.fault = self.doubt

    def _read(self, row: Row | BadRow) -> Post | Skipped:
        try:
            return to_post(row, self._options)
        except AmbiguousDate as error:
            self._settle_order(row.line, error)
            return to_post(row, self._options)

    def _count(self, result: Post | Skipped) -> None:
        if isinstance(result, Post):
            self.posts.append(result)
            self.languages[result.language or "unknown"] += 1
            return
        self.skipped[result.reason] += 1
        if result.reason == "other_language":
            self.languages[result.found] += 1

    def _settle_order(self, line: int, doubt: AmbiguousDate) -> None:
        """A run searches the whole file, so a doubt is final only if this search did too."""
        rows = rows_of(self._source)
        try:
            order = date_order_of(islice(rows, ROWS_SEARCHED), self._options, line, doubt)
        except AmbiguousDate as error:
            order, self.doubt = "day-first", str(error)  # any order lets the reading go on
            self._is_doubt_final = next(rows, None) is None
        self._options = replace(self._options, date_order=order)


def _column_taken(field: str, records: list[dict], options: ReadOptions) -> str | None:
    """Where a platform works a field out, its name stands in brackets."""
    taken: Counter[str] = Counter()
    for fields in records:
        if options.known(field, fields):
            taken[f"({fields[KNOWN].platform})"] += 1
        elif column := options.column(field, fields):
            taken[column] += 1
    return ", ".join(name for name, _ in taken.most_common()) or None


def _missing_columns(records: list[dict], options: ReadOptions) -> dict[str, str | None]:
    """The fields that no record has, each with the column that seems to hold it, if any does."""
    if not records:
        return {}
    texts = (text_of(fields, options) for fields in records)
    is_there = {
        "text": any(isinstance(x, str) or x.reason != "no_text" for x in texts),
        "time": any(has_a_time(options, fields) for fields in records),
        "author": any(author_as_given(fields, options) for fields in records),
    }
    used = {options.column(field, records[0]) for field in FIELDS}
    missing: dict[str, str | None] = {}
    for field in is_there:
        if is_there[field]:
            continue
        unused = {name: x for name, x in values_by_column(records).items() if name not in used}
        column = suggest_column(field, unused)
        used.add(column)
        # The faults of a column that is there are told with their lines.
        if column or not any(options.has(field, fields) for fields in records):
            missing[field] = column
    return missing


def _no_column(field: str, suggested: str | None, options: ReadOptions) -> str:
    effect = _NO_INTERVAL if field == "author" else ""
    if suggested:
        return f"no {field} is found{effect}; it seems to be in the column {suggested}"
    return options.no_column(field, effect)


def _grouped(problems: list[Problem]) -> list[str]:
    """One line for each cause in each sheet, whatever numbers it has."""
    groups: dict[tuple[str, str], list[Problem]] = {}
    for problem in problems:
        groups.setdefault((problem.sheet, re.sub(r"\d+", "", problem.cause)), []).append(problem)
    return [
        f"{first}; {len(others):,} more like it" if others else str(first)
        for first, *others in groups.values()
    ]
