"""Writes a store's `set_aside/` reports, which say why records or whole files were left out."""

import json
from collections.abc import Iterable, Mapping

from tdsc.files import fingerprint
from tdsc.readers.file_report import FileReport
from tdsc.readers.source_file import Source
from tdsc.store.paths import SET_ASIDE
from tdsc.store.writer import Writer


def write_set_aside_reports(
    writer: Writer, sources: Iterable[Source], reports: Mapping[str, FileReport]
) -> None:
    """Write a report in the store for each input file that was left out, in whole or in part.

    The earlier report of a file that no longer has problems is removed.
    """
    earlier_reports = set((writer.store.folder / SET_ASIDE).names())
    for source in sources:
        name = f"{fingerprint(str(source.file.path.resolve()))}.jsonl"
        lines = _report_lines(source.name, reports[source.name])
        if lines:
            writer.commit.write(f"{SET_ASIDE}/{name}", "".join(lines).encode(), listed=False)
        elif name in earlier_reports:
            writer.commit.remove(f"{SET_ASIDE}/{name}")


def _report_lines(file_name: str, report: FileReport) -> list[str]:
    """Return a JSON line for each broken record, after one for the file if it is left out whole."""
    entries: list[dict[str, object]] = []
    if report.fault:
        entries.append({"line": None, "reason": "file_set_aside", "cause": report.fault})
    for line, reason, cause, _, sheet in report.problems:
        in_sheet = {"sheet": sheet} if sheet else {}
        entries.append({**in_sheet, "line": line, "reason": reason, "cause": cause})
    return [json.dumps({"file": file_name, **entry}) + "\n" for entry in entries]
