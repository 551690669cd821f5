"""Published word vectors, from a GloVe or word2vec text file or from a spaCy pipeline."""

import re
from collections.abc import Container
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdsc.errors import InputError
from tdsc.features.pipelines import load_pipeline
from tdsc.readers.formats.lines import read_lines

_GLOVE_TWITTER_PLACEHOLDERS = {"<user>": "<handle>", "<url>": "<link>"}
_WORD2VEC_HEADER = re.compile(r"\d+ \d+")


class WordVectors(NamedTuple):
    """Lower-case words, the most frequent first, and one row of `table` for each."""

    words: list[str]
    table: np.ndarray


def spacy_spellings(name: str) -> tuple[dict[str, int], np.ndarray]:
    """Each spelling's row, the most frequent spelling first, and the table of vectors."""
    vocab = load_pipeline(name, exclude=["tagger", "parser", "senter", "ner"]).vocab
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    return rows, np.asarray(vocab.vectors.data)


def read_spacy_vectors(name: str) -> WordVectors:
    spellings, table = spacy_spellings(name)
    rows: dict[str, int] = {}
    for spelling, row in spellings.items():
        rows.setdefault(spelling.lower(), row)
    if not rows:
        raise InputError(f"{name}: this pipeline has no word vectors. Use en_core_web_lg.")
    return WordVectors(list(rows), table[list(rows.values())])


def read_text_vectors(path: Path, first: int, wanted: Container[str]) -> WordVectors:
    """Keep the `first` words of a file, and later ones that are `wanted`.

    The first row sets the width. Each row is then split from the right, as a key may hold spaces.
    """
    vectors: dict[str, np.ndarray] = {}
    width = 0
    with path.open("rb") as file:
        for number, line in read_lines(file):
            line = line.rstrip("\r\n ")
            if number == 1 and _WORD2VEC_HEADER.fullmatch(line):
                width = int(line.partition(" ")[2])
                continue
            if not line or (len(vectors) >= first and _word(line.partition(" ")[0]) not in wanted):
                continue
            width = width or _count_numbers(line)
            key, *numbers = line.rsplit(" ", width)
            vectors.setdefault(_word(key), _vector(numbers, width, f"{path}, line {number}"))
    if not vectors:
        raise InputError(f"{path}: no word vectors in it. Give a GloVe or word2vec text file.")
    return WordVectors(list(vectors), np.stack(list(vectors.values())))


def _word(key: str) -> str:
    return _GLOVE_TWITTER_PLACEHOLDERS.get(key, key.lower())


def _count_numbers(line: str) -> int:
    fields = line.split(" ")[1:]
    is_number = (re.fullmatch(r"[-+]?\.?\d[\d.eE+-]*", field) for field in reversed(fields))
    return len(list(takewhile(bool, is_number)))


def _vector(numbers: list[str], width: int, where: str) -> np.ndarray:
    with suppress(ValueError):
        vector = np.array(numbers, dtype=np.float32)
        if 0 < len(vector) == width and np.isfinite(vector).all():
            return vector
    raise InputError(
        f"{where}: not a word and {width or 'its'} numbers. "
        "Give a GloVe or word2vec file as unpacked text."
    )
