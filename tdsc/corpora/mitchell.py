"""Reads the format of Mitchell et al. (2013).

A line is `text####word=TAG ...`, where a tag is O, T-NEG, T-NEU or T-POS.
"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from tdsc.corpora.checked_rows import numbered_lines, parse_each
from tdsc.corpora.label_spellings import parse_label
from tdsc.records import Example


def read_mitchell(path: Path) -> list[Example]:
    """Read labelled targets in the format of Mitchell et al. (2013), one tagged text to a line."""
    return parse_each(path, numbered_lines(path), _parse_line)


def _parse_line(line: str) -> Iterator[Example]:
    """Yield an example for each target of a line: a run of words that share a tag such as T-POS."""
    _, marker, tagged = line.rpartition("####")
    if not marker:
        raise ValueError("expected text####word=TAG ..., the format of a labelled .txt file")
    words = [word.rpartition("=") for word in tagged.split(" ")]
    text = " ".join(word for word, _, _ in words)
    start = 0
    for tag, run in groupby(words, key=lambda word: word[2]):
        end = start + len(" ".join(word for word, _, _ in run))
        if tag != "O":
            yield Example(text, ((start, end),), parse_label(tag.removeprefix("T-")))
        start = end + 1
