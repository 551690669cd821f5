"""Labelled targets in rows: a user's text, target and label; stance sets; Election1; NewsMTSC."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from tdsc.corpora.files import numbered_rows, parse_each, required
from tdsc.corpora.labels import is_label, parse_label
from tdsc.errors import InputError
from tdsc.kinds import kind_of_type
from tdsc.readers.formats.rows import TableShape, find_columns, first_value, has_column
from tdsc.records import Example, Span, TargetKind
from tdsc.spreadsheet import unguarded
from tdsc.text import checked_span, find_name

FindTarget = Callable[[str, str], list[Span]]
"""From a text and a target's name to the places where the text names that target."""

_TEXT = ("text", "tweet", "sentence_normalized")
_LABEL = ("label", "stance", "sentiment")  # SemEval's stance files give the tone as Sentiment
_TYPE = ("target_type", "type")
_NEWSMTSC_LABELS = {2: "negative", 4: "neutral", 6: "positive"}


def read_table(path: Path, find: FindTarget = find_name) -> list[Example]:
    """Rows that have no label, or whose text does not name their target, are left out."""
    shape = TableShape(
        is_header=lambda cells: all(find_columns(cells, x) for x in (_TEXT, ["target"])),
        is_row=lambda fields: is_label(_label(fields)),
    )
    rows = numbered_rows(path, shape)
    labelled = [(line, fields) for line, fields in rows if not _awaits_a_label(fields)]
    log = logging.getLogger(__name__)
    if labelled and (waiting := len(rows) - len(labelled)):
        log.warning(f"{path}: rows with no label are left out: {waiting:,}")
    examples = parse_each(path, labelled, partial(_parse, find))
    named = [example for example in examples if example.spans]
    if examples and not named:
        raise InputError(
            f"{path}: no row's text names its target. tdsc scores mentions only, so give the "
            "targets' other names in a watchlist, with --targets or data.targets."
        )
    if unnamed := len(examples) - len(named):
        log.warning(
            f"{path}: rows whose text does not name their target are left out: "
            f"{unnamed:,} of {len(examples):,}"
        )
    return named


def _label(fields: dict[str, Any]) -> Any:
    return first_value(fields, find_columns(fields, _LABEL)[:1])


def _kind(fields: dict[str, Any]) -> TargetKind | None:
    return kind_of_type(first_value(fields, find_columns(fields, _TYPE)[:1]))


def _awaits_a_label(fields: dict[str, Any]) -> bool:
    return has_column(fields, _LABEL) and _label(fields) is None and "targets" not in fields


def _parse(find: FindTarget, fields: dict[str, Any]) -> Iterator[Example]:
    text = str(required(fields, *_TEXT))
    if "targets" not in fields:
        label, kind = parse_label(required(fields, *_LABEL)), _kind(fields)
        if all(isinstance(fields.get(name), int) for name in ("start", "end")):
            span = checked_span(text, (fields["start"], fields["end"]))
            yield Example(text, (span,), label, kind)
        else:
            text, name = unguarded(text), unguarded(str(required(fields, "target")))
            yield Example(text, tuple(find(text, name)), label, kind)
        return
    for target in fields["targets"]:
        if not isinstance(target, dict):
            raise TypeError("each of targets must have a start, an end and a label")
        span = checked_span(
            text, (required(target, "start", "from"), required(target, "end", "to"))
        )
        given = _NEWSMTSC_LABELS.get(target.get("polarity", 0)) or required(target, "label")
        yield Example(text, (span,), parse_label(given), _kind(target))
