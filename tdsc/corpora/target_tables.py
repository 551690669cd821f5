"""Reads labelled targets from tables: a user's own, the stance sets, Election1 and NewsMTSC."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from tdsc.corpora.checked_rows import numbered_rows, parse_each, required
from tdsc.corpora.label_spellings import is_label, parse_label
from tdsc.errors import InputError
from tdsc.readers.formats.column_lookup import find_columns, first_value, has_column
from tdsc.readers.formats.rows import FormatHints
from tdsc.records import Example, Span, TargetKind
from tdsc.spreadsheet import unguarded
from tdsc.target_kinds import kind_of_type
from tdsc.text import checked_span, find_name

FindTarget = Callable[[str, str], list[Span]]
"""Given a text and a target's name, returns the places where the text names that target."""

_TEXT = ("text", "tweet", "sentence_normalized")
_LABEL = ("label", "stance", "sentiment")  # SemEval's stance files give the tone as Sentiment
_TYPE = ("target_type", "type")
_NEWSMTSC_LABELS = {2: "negative", 4: "neutral", 6: "positive"}


def read_table(path: Path, find: FindTarget = find_name) -> list[Example]:
    """Read the labelled targets of a table, such as a CSV or JSON Lines file.

    Rows that have no label, or whose text does not name their target, are left out with a warning.
    """
    shape = FormatHints(
        is_header=lambda cells: all(find_columns(cells, names) for names in (_TEXT, ["target"])),
        is_row=lambda fields: is_label(_label_cell(fields)),
    )
    rows = numbered_rows(path, shape)
    labelled = [(line, fields) for line, fields in rows if not _is_unlabelled(fields)]
    log = logging.getLogger(__name__)
    unlabelled = len(rows) - len(labelled)
    if labelled and unlabelled:
        log.warning(f"{path}: rows with no label are left out: {unlabelled:,}")
    examples = parse_each(path, labelled, partial(_parse_row, find))
    named = [example for example in examples if example.spans]
    if examples and not named:
        raise InputError(
            f"{path}: no row's text names its target. tdsc scores a target only where a text "
            "names it, so list the targets' other names in a watchlist, and give that with "
            "--targets or data.targets."
        )
    unnamed = len(examples) - len(named)
    if unnamed:
        log.warning(
            f"{path}: rows whose text does not name their target are left out: "
            f"{unnamed:,} of {len(examples):,}"
        )
    return named


def _label_cell(fields: dict[str, Any]) -> Any:
    """Return the value in the row's first column of labels, or None if that is empty."""
    return first_value(fields, find_columns(fields, _LABEL)[:1])


def _target_kind(fields: dict[str, Any]) -> TargetKind | None:
    """Return "actor", "place" or "topic" by the row's `type` column, or None if it does not say."""
    return kind_of_type(first_value(fields, find_columns(fields, _TYPE)[:1]))


def _is_unlabelled(fields: dict[str, Any]) -> bool:
    """Return whether the row's label cell is empty, and it has no list of `targets` instead."""
    return has_column(fields, _LABEL) and _label_cell(fields) is None and "targets" not in fields


def _parse_row(find: FindTarget, fields: dict[str, Any]) -> Iterator[Example]:
    """Yield the row's one example, or one for each entry if it has a list of `targets`."""
    text = str(required(fields, *_TEXT))
    if "targets" in fields:
        yield from (_parse_listed_target(text, target) for target in fields["targets"])
    else:
        yield _parse_single_target(text, fields, find)


def _parse_single_target(text: str, fields: dict[str, Any], find: FindTarget) -> Example:
    """Return the example of a row with one target: at its offsets, or wherever its name stands."""
    label = parse_label(required(fields, *_LABEL))
    kind = _target_kind(fields)
    if all(isinstance(fields.get(name), int) for name in ("start", "end")):
        span = checked_span(text, (fields["start"], fields["end"]))
        return Example(text, (span,), label, kind)
    text = unguarded(text)
    name = unguarded(str(required(fields, "target")))
    return Example(text, tuple(find(text, name)), label, kind)


def _parse_listed_target(text: str, target: object) -> Example:
    """Return the example for one entry of a row's `targets`, which gives offsets and a label."""
    if not isinstance(target, dict):
        raise TypeError("each entry of `targets` must have a start, an end and a label")
    span = checked_span(text, (required(target, "start", "from"), required(target, "end", "to")))
    label = _NEWSMTSC_LABELS.get(target.get("polarity", 0)) or required(target, "label")
    return Example(text, (span,), parse_label(label), _target_kind(target))
