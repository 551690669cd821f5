"""Entity corpora, brought to one convention: tweets as they were typed."""

import re
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tdsc.corpora.files import numbered_rows
from tdsc.readers.formats.rows import TableShape
from tdsc.records import Entity

SPLITS = {
    "btc": "entities/btc/{}.conll",
    "tweebank": "entities/tweebank/{}.bio",
    "wnut17": "entities/wnut17/{}.conll",
}
_TYPES = {
    "PER": "person",
    "person": "person",
    "ORG": "organization",
    "corporation": "organization",
    "group": "organization",
    "LOC": "place",
    "location": "place",
}
_JOINS_PREVIOUS = re.compile(r"[.,!?:;)]+|n['’]t|['’](s|m|d|ll|re|ve)", re.IGNORECASE)
_MASKED_LINK = re.compile(r"URL\d+")


class TaggedText(NamedTuple):
    """A text with its names. `unmarked_types` are those that its corpus does not always mark.

    An entity of the type "topic" is a subject such as "gun control", and need not be a name.
    """

    text: str
    entities: list[Entity]
    unmarked_types: tuple[str, ...] = ()


def read_political_names(data: Path, split: str) -> list[TaggedText]:
    """Read the targets of a model-labelled file, less handles and the # of a hashtag.

    Only the second set of files, such as "train-2", marks places.
    """
    path = data / "model-labelled" / f"{split}.jsonl.gz"
    unmarked_types = ("other",) if split.endswith("-2") else ("place", "other")
    return [
        TaggedText(
            post["text"],
            [
                Entity(mark["start"] + mark["text"].startswith("#"), mark["end"], mark["type"])
                for mark in sorted(post["targets"], key=lambda target: target["start"])
                if not mark["text"].startswith("@")
            ],
            unmarked_types,
        )
        for _, post in numbered_rows(path, TableShape(bool))
    ]


def read_entities(data: Path, corpus: str, split: str) -> list[TaggedText]:
    """Read one split. @handles are never entities here, because the corpora disagree on them."""
    lines = (data / SPLITS[corpus].format(split)).read_text(encoding="utf-8").split("\n")
    rows = (line.split() for line in lines if not line.startswith("-DOCSTART-"))
    return [
        _join([(row[0], row[-1]) for row in tweet if len(row) > 1])
        for filled, tweet in groupby(rows, key=bool)
        if filled
    ]


def _join(tagged_words: list[tuple[str, str]]) -> TaggedText:
    text, previous = "", ""
    entities: list[Entity] = []
    inside = False
    for word, tag in tagged_words:
        if _MASKED_LINK.fullmatch(word):
            word = f"https://t.co/{word}"
        if previous not in ("", "@", "#", "(") and not _JOINS_PREVIOUS.fullmatch(word):
            text += " "
        start = len(text) + word.startswith("#")
        text += word
        if tag == "O" or word == "#" or word.startswith("@") or previous == "@":
            inside = False
        elif inside and tag.startswith("I-"):
            entities[-1] = entities[-1]._replace(end=len(text))
        else:
            entities.append(Entity(start, len(text), _TYPES.get(tag[2:], "other")))
            inside = True
        previous = word
    return TaggedText(text, entities)
