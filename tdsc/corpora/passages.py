"""Reads passages, texts with one label each: a user's own, Sanders, Sentiment140 and TweetEval."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tdsc.corpora.checked_rows import numbered_lines, numbered_rows, parse_each, required
from tdsc.corpora.label_spellings import is_label, parse_label
from tdsc.errors import InputError
from tdsc.readers.formats.column_lookup import find_columns, first_value
from tdsc.readers.formats.rows import FormatHints
from tdsc.records import LABELS, Passage

_TEXT = ("text", "TweetText")
_LABEL = ("label", "sentiment")
_SENTIMENT140 = ("target", "ids", "flag")
_SENTIMENT140_LABELS = {"0": "negative", "2": "neutral", "4": "positive"}


def read_passage_table(path: Path) -> list[Passage]:
    """Read passages from a table of texts and labels, such as Sanders' or Sentiment140's."""
    names = _TEXT + _LABEL + _SENTIMENT140
    shape = FormatHints(
        is_header=lambda cells: len(find_columns(cells, names)) > 1,
        is_row=lambda fields: is_label(first_value(fields, _LABEL)),
    )
    return parse_each(path, numbered_rows(path, shape), _parse_row)


def _parse_row(fields: dict[str, Any]) -> Iterator[Passage]:
    """Yield a row's text with its one label, or nothing if that label is "irrelevant"."""
    if fields.keys() >= set(_SENTIMENT140):
        label = _SENTIMENT140_LABELS.get(str(fields["target"]))
        if label is None:
            raise ValueError(f"the label {fields['target']!r} is not Sentiment140's 0, 2 or 4")
    else:
        label = required(fields, *_LABEL)
    if label != "irrelevant":  # Sanders' mark for tweets that are off topic or not in English
        yield Passage(str(required(fields, *_TEXT)), parse_label(label))


def read_passage_lines(path: Path) -> list[Passage]:
    """Read a file that has one text on each line, and give each text its sentiment label.

    A file named negative.txt, neutral.txt or positive.txt gives that label to every line.
    Otherwise, as in TweetEval, NAME_text.txt has its labels in NAME_labels.txt.
    """
    lines = numbered_lines(path)
    if path.stem in LABELS:
        return [Passage(text, LABELS.index(path.stem)) for _, text in lines]
    label_path = path.with_name(path.name.replace("text", "labels"))
    has_label_file = label_path != path and label_path.is_file()
    labels = dict(numbered_lines(label_path)) if has_label_file else {}
    if any(labels.get(number) not in ("0", "1", "2") for number, _ in lines):
        raise InputError(
            f"{path}: its lines have no labels. Name it negative.txt, neutral.txt or "
            "positive.txt, or beside NAME_text.txt put NAME_labels.txt with 0, 1 or 2 a line."
        )
    return [Passage(text, int(labels[number])) for number, text in lines]
