"""Labelled targets in rows: a user's text, target and label; Election1; NewsMTSC."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tdsc.corpora.files import numbered_rows, parse_each, required
from tdsc.corpora.labels import parse_label
from tdsc.formats.rows import find_columns
from tdsc.records import Example
from tdsc.text import checked_span, find_name

_NEWSMTSC_LABELS = {2: "negative", 4: "neutral", 6: "positive"}


def read_table(path: Path) -> list[Example]:
    rows = numbered_rows(path, lambda cells: len(find_columns(cells, ("text", "target"))) > 1)
    return parse_each(path, rows, _parse)


def _parse(fields: dict[str, Any]) -> Iterator[Example]:
    text = str(required(fields, "text", "sentence_normalized"))
    if "targets" not in fields:
        name = str(required(fields, "target"))
        if not (spans := find_name(text, name)):
            raise ValueError(f"the target {name!r} is not in the text")
        yield Example(text, tuple(spans), parse_label(required(fields, "label", "sentiment")))
        return
    for target in fields["targets"]:
        if not isinstance(target, dict):
            raise TypeError("each of targets must have a start, an end and a label")
        span = checked_span(
            text, (required(target, "start", "from"), required(target, "end", "to"))
        )
        label = _NEWSMTSC_LABELS.get(target.get("polarity", 0)) or required(target, "label")
        yield Example(text, (span,), parse_label(label))
