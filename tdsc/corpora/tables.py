"""Labelled targets in rows: a user's text, target and label; Election1; NewsMTSC."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tdsc.corpora.files import numbered_rows, parse_each, required
from tdsc.corpora.labels import is_label, parse_label
from tdsc.formats.rows import TableShape, find_columns, first_value, has_column
from tdsc.formats.spreadsheet import unguarded
from tdsc.records import Example
from tdsc.text import checked_span, find_name

_LABEL = ("label", "sentiment")
_NEWSMTSC_LABELS = {2: "negative", 4: "neutral", 6: "positive"}


def read_table(path: Path) -> list[Example]:
    shape = TableShape(
        is_header=lambda cells: len(find_columns(cells, ("text", "target"))) > 1,
        is_row=lambda fields: is_label(first_value(fields, _LABEL)),
    )
    rows = numbered_rows(path, shape)
    labelled = [(line, fields) for line, fields in rows if not _awaits_a_label(fields)]
    if labelled and (waiting := len(rows) - len(labelled)):
        logging.getLogger(__name__).warning(f"{path}: rows with no label are left out: {waiting:,}")
    return parse_each(path, labelled, _parse)


def _awaits_a_label(fields: dict[str, Any]) -> bool:
    return has_column(fields, _LABEL) and first_value(fields, ("targets", *_LABEL)) is None


def _parse(fields: dict[str, Any]) -> Iterator[Example]:
    text = str(required(fields, "text", "sentence_normalized"))
    if "targets" not in fields:
        text, name = unguarded(text), unguarded(str(required(fields, "target")))
        if not (spans := find_name(text, name)):
            raise ValueError(f"the target {name!r} is not in the text")
        yield Example(text, tuple(spans), parse_label(required(fields, *_LABEL)))
        return
    for target in fields["targets"]:
        if not isinstance(target, dict):
            raise TypeError("each of targets must have a start, an end and a label")
        span = checked_span(
            text, (required(target, "start", "from"), required(target, "end", "to"))
        )
        label = _NEWSMTSC_LABELS.get(target.get("polarity", 0)) or required(target, "label")
        yield Example(text, (span,), parse_label(label))
