"""Published word vectors, from a GloVe or word2vec text file or from a spaCy pipeline."""

import re
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdsc.errors import InputError
from tdsc.features.spacy_pipelines import load_pipeline
from tdsc.readers.formats.lines import read_lines

_GLOVE_TWITTER_PLACEHOLDERS = {"<user>": "<handle>", "<url>": "<link>"}
_WORD2VEC_HEADER = re.compile(r"\d+ \d+")
_NUMBER = re.compile(r"[-+]?\.?\d[\d.eE+-]*")


class WordVectors(NamedTuple):
    """Lower-case words, the most frequent first, and one row of `table` for each."""

    words: list[str]
    table: np.ndarray


def spacy_spellings(name: str) -> tuple[dict[str, int], np.ndarray]:
    """Return the row of each spelling in a spaCy pipeline's table of vectors, and that table.

    Spellings keep their case, and the most frequent comes first.
    """
    vocab = load_pipeline(name, exclude=["tagger", "parser", "senter", "ner"]).vocab
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    return rows, np.asarray(vocab.vectors.data)


def read_spacy_vectors(name: str) -> WordVectors:
    """Read a spaCy pipeline's vectors. A word takes that of its most frequent spelling."""
    spellings, table = spacy_spellings(name)
    rows: dict[str, int] = {}
    for spelling, row in spellings.items():
        rows.setdefault(spelling.lower(), row)
    if not rows:
        raise InputError(
            f"{name}: this spaCy pipeline has no word vectors. "
            "Give one that has them, such as en_core_web_lg."
        )
    return WordVectors(list(rows), table[list(rows.values())])


def read_text_vectors(path: Path, first: int, wanted: Container[str]) -> WordVectors:
    """Read word vectors from a GloVe or word2vec text file.

    `first` is how many words to keep from the top of the file. Later ones are kept only if they are
    `wanted`. The first row sets the width. Each row is then split from the right, as a key may hold
    spaces.
    """
    vectors: dict[str, np.ndarray] = {}
    width = 0
    with path.open("rb") as file:
        for number, line in read_lines(file):
            line = line.rstrip("\r\n ")
            if number == 1 and _WORD2VEC_HEADER.fullmatch(line):
                width = int(line.partition(" ")[2])
                continue
            if not line:
                continue
            if len(vectors) >= first and _word_for_key(line.partition(" ")[0]) not in wanted:
                continue
            width = width or _count_trailing_numbers(line)
            key, *numbers = line.rsplit(" ", width)
            vector = _parse_vector(numbers, width, f"{path}, line {number}")
            vectors.setdefault(_word_for_key(key), vector)
    if not vectors:
        raise InputError(
            f"{path}: this file has no word vectors. Give a GloVe or word2vec text file."
        )
    return WordVectors(list(vectors), np.stack(list(vectors.values())))


def _word_for_key(key: str) -> str:
    """Return a vector file's word as tdsc's tokeniser has it: in lower case, or a placeholder."""
    return _GLOVE_TWITTER_PLACEHOLDERS.get(key, key.lower())


def _count_trailing_numbers(line: str) -> int:
    """Count the numbers at the end of a line. Its first field is a key, even if it is a number."""
    count = 0
    for field in reversed(line.split(" ")[1:]):
        if not _NUMBER.fullmatch(field):
            break
        count += 1
    return count


def _parse_vector(numbers: list[str], width: int, where: str) -> np.ndarray:
    """Parse a line's fields as `width` finite numbers, or fail with its location, `where`."""
    with suppress(ValueError):
        vector = np.array(numbers, dtype=np.float32)
        if 0 < len(vector) == width and np.isfinite(vector).all():
            return vector
    raise InputError(
        f"{where}: not a word and {width or 'its'} numbers. "
        "Give a GloVe or word2vec file as unpacked text."
    )
