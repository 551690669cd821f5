"""Reads the corpora of named entities that the recogniser learns from, as tweets were typed."""

import re
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tdsc.corpora.checked_rows import numbered_rows
from tdsc.readers.formats.rows import FormatHints
from tdsc.records import Entity

SPLITS = {
    "btc": "entities/btc/{}.conll",
    "tweebank": "entities/tweebank/{}.bio",
    "wnut17": "entities/wnut17/{}.conll",
}
"""Where each corpus lies in the folder of corpora, with {} for the name of a split."""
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
    """A text with its named entities, for the recogniser to train or be tested on.

    `unmarked_types` are the entity types that its corpus does not always annotate. An entity of the
    type "topic" is a subject such as "gun control", and need not be a name.
    """

    text: str
    entities: list[Entity]
    unmarked_types: tuple[str, ...] = ()


def political_split(language: str, split: str) -> str:
    """Return the name under which a language's train, dev or test posts are filed.

    For English it is the split that marks places too, as those of the other languages do.
    """
    return f"{split}-2" if language == "en" else f"{language}/{split}"


def read_political_names(data: Path, split: str, with_handles: bool = False) -> list[TaggedText]:
    """Read a split of the model-labelled political posts, with their targets as named entities.

    `data` is the folder of corpora. An @handle is left out unless it is asked for, and a hashtag's
    entity starts after its #. The splits "train", "dev" and "test" do not annotate all places.
    """
    path = data / "model-labelled" / f"{split}.jsonl.gz"
    unmarked_types = ("place", "other") if split in ("train", "dev", "test") else ("other",)
    tagged = []
    for _, post in numbered_rows(path, FormatHints(is_header=bool)):
        entities = [
            Entity(_start_after_hash(mark["start"], mark["text"]), mark["end"], mark["type"])
            for mark in sorted(post["targets"], key=lambda target: target["start"])
            if with_handles or not mark["text"].startswith("@")
        ]
        tagged.append(TaggedText(post["text"], entities, unmarked_types))
    return tagged


def read_entities(data: Path, corpus: str, split: str) -> list[TaggedText]:
    """Read one split of a named-entity corpus that has a word and its BIO tag on each line.

    `data` is the folder of corpora. An @handle is never an entity here, because the corpora
    disagree on them.
    """
    lines = (data / SPLITS[corpus].format(split)).read_text(encoding="utf-8").split("\n")
    rows = (line.split() for line in lines if not line.startswith("-DOCSTART-"))
    return [
        _join_words([(row[0], row[-1]) for row in tweet if len(row) > 1])
        for has_words, tweet in groupby(rows, key=bool)  # a blank line ends a tweet
        if has_words
    ]


def _join_words(tagged_words: list[tuple[str, str]]) -> TaggedText:
    """Join words into a tweet as it was typed, and turn their BIO tags into entities in it."""
    text, previous = "", ""
    entities: list[Entity] = []
    in_entity = False
    for word, tag in tagged_words:
        if _MASKED_LINK.fullmatch(word):
            word = f"https://t.co/{word}"
        if previous not in ("", "@", "#", "(") and not _JOINS_PREVIOUS.fullmatch(word):
            text += " "
        start = _start_after_hash(len(text), word)
        text += word
        if tag == "O" or word == "#" or word.startswith("@") or previous == "@":
            in_entity = False
        elif in_entity and tag.startswith("I-"):
            entities[-1] = entities[-1]._replace(end=len(text))
        else:
            entities.append(Entity(start, len(text), _TYPES.get(tag[2:], "other")))
            in_entity = True
        previous = word
    return TaggedText(text, entities)


def _start_after_hash(start: int, name: str) -> int:
    """Return the offset of a name that stands at `start`, past its # if it is a hashtag."""
    return start + 1 if name.startswith("#") else start
