"""Enters the files that a run has read in the ledger, so that the next run skips them.

A file's last line may have been half written when an earlier run read it. The ledger remembers such
open lines, and this is where a file that has grown, or a longer copy, shows that one was cut.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from tdsc.readers.columns import ReadOptions
from tdsc.readers.file_report import FileReport
from tdsc.readers.source_file import Source
from tdsc.readers.unfinished_lines import was_cut
from tdsc.records import OpenLine
from tdsc.store.history.ledger import Ledger, LedgerEntry
from tdsc.store.history.ledger_inputs import as_first_read, find_input_file


class CutLine(NamedTuple):
    """A file's last line that was read while half written, and the input that now has it whole."""

    line: OpenLine
    source: Source


def enter_files(
    ledger: Ledger,
    sources: Iterable[Source],
    reports: Mapping[str, FileReport],
    store_options: ReadOptions,
) -> list[CutLine]:
    """Add the files that a run has read to the ledger, the store's list of its inputs.

    Return the last lines that were half written when they were read, as a grown file or a longer
    copy now shows. A file that was left out for a fault is not added, so that the next run tries it
    again.
    """
    entered: dict[str, Source] = {}
    cut_lines = []
    for source in sources:
        report = reports[source.name]
        if report.fault:
            continue
        path = str(source.file.path.resolve())
        earlier = ledger.entries.get(path)
        open_line = earlier.open_line if earlier else None
        # A line before the bookmark was whole, and was checked, when an earlier run went past it.
        if earlier and open_line and open_line.line >= report.start_line:
            has_grown = earlier.size < source.size and earlier.first_post == report.first_post
            if was_cut(open_line, source, has_grown, report.start_line):
                cut_lines.append(CutLine(open_line, source))
                open_line = None
        entered[path] = source
        ledger.entries[path] = _ledger_entry(source, report, open_line)
    return [*cut_lines, *_lines_cut_in_copies(ledger, entered, store_options)]


def _ledger_entry(source: Source, report: FileReport, earlier_line: OpenLine | None) -> LedgerEntry:
    """Return what a store remembers of an input file: its size, how it was read, and so on.

    That includes an open line: a last line with no line break, which may be half written. If the
    file now ends in none, the `earlier_line` that an earlier run noted is kept.
    """
    return LedgerEntry(
        size=source.file.size,
        stamp=source.file.stamp,
        columns=source.options.columns,
        date_order=source.options.date_order,
        encoding=source.options.encoding,
        input_timezone=source.options.input_timezone,
        day=source.options.day,
        has_times_without_zone=report.has_times_without_zone,
        dropped=report.dropped,
        has_undecoded=report.has_undecoded,
        first_post=report.first_post,
        open_line=report.open_line or earlier_line,
        bookmark=report.bookmark,
    )


def _lines_cut_in_copies(
    ledger: Ledger, entered: Mapping[str, Source], store_options: ReadOptions
) -> Iterator[CutLine]:
    """Yield the files' last lines that were read half written, as a longer copy of the file shows.

    A file may be renamed when it is whole, or be copied while it is written. Copies are files with
    the same first post. Two are compared only if at least one is among the files that this run has
    `entered` in the ledger.
    """
    paths_by_first_post: dict[str | None, list[str]] = defaultdict(list)
    for path, entry in ledger.entries.items():
        paths_by_first_post[entry.first_post].append(path)
    for path, entry in ledger.entries.items():
        if not (entry.open_line and entry.first_post):
            continue
        for copy in paths_by_first_post[entry.first_post]:
            if copy == path or not (path in entered or copy in entered):
                continue
            source = entered[copy] if copy in entered else _reopen(ledger, copy, store_options)
            if source is not None and was_cut(entry.open_line, source):
                yield CutLine(entry.open_line, source)


def _reopen(ledger: Ledger, path: str, store_options: ReadOptions) -> Source | None:
    """Return an earlier input with the flags that it was first read with, or None if it is gone."""
    file = find_input_file(path)
    return Source(file, as_first_read(ledger.entries[path], store_options)) if file else None
