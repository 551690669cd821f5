"""Reads the format of Dong et al. (2014).

An example is three lines: the sentence with `$T$` in place of the target, the target, the label.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from tdsc.corpora.checked_rows import numbered_lines, parse_each
from tdsc.corpora.label_spellings import parse_label
from tdsc.records import Example

# The corpus is tokenised as the Penn Treebank is. These give back the characters that were typed.
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_TREEBANK |= {"``": '"', "''": '"', " ` s ": " 's "}
_TREEBANK_TOKEN = re.compile("|".join(map(re.escape, _TREEBANK)))


def read_dong(path: Path) -> list[Example]:
    """Read labelled targets in the format of Dong et al. (2014), three lines to an example."""
    lines = numbered_lines(path)
    triples = (
        (lines[first][0], [line for _, line in lines[first : first + 3]])
        for first in range(0, len(lines), 3)
    )
    return parse_each(path, triples, _parse_example)


def _parse_example(lines: list[str]) -> Iterator[Example]:
    """Yield the example of a sentence, target and label, with the target in place of each `$T$`."""
    if len(lines) < 3 or "$T$" not in lines[0]:
        raise ValueError("expected three lines: a sentence with $T$, its target, its label")
    sentence, target, label = lines
    as_typed = _TREEBANK_TOKEN.sub(lambda token: _TREEBANK[token[0]], sentence)
    text, *pieces = as_typed.split("$T$")
    spans = []
    for piece in pieces:
        spans.append((len(text), len(text) + len(target)))
        text += target + piece
    yield Example(text, tuple(spans), parse_label(label))
