"""Reads a config's corpora and keeps training, dev and test texts apart."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from tdsc.config.training import DataConfig
from tdsc.corpora.formats import read_passages
from tdsc.corpora.paths import locate
from tdsc.errors import InputError
from tdsc.evaluation.labelled_targets import read_labelled
from tdsc.features.tokens import text_key
from tdsc.files import sha256
from tdsc.records import LABELS, Example, Passage

Labelled = TypeVar("Labelled", Example, Passage)


@dataclass(frozen=True)
class Splits:
    """The labelled rows of a config's files, with no text in more than one of train, dev and test.

    `train` has a file's examples as often as the config lists the file, and `train_by_file` has
    them once. `fingerprints` has a record of what each file gave, for the bundle's data.json.
    """

    train: list[Example]
    train_by_file: dict[str, list[Example]]
    passages: list[Passage]
    dev: dict[str, list[Example]]
    test: dict[str, list[Example]]
    fingerprints: list[dict[str, Any]]
    held_out: set[str]
    """The `text_key` of every dev and test text."""


def load_splits(config: DataConfig) -> Splits:
    """Read the config's test, dev, training and passage files.

    A text in test is dropped from dev, and a text in either is dropped from training and passages.
    With no dev files, `dev_share` of the training texts become dev data.
    """
    fingerprints: list[dict[str, Any]] = []
    key_of = cache(text_key)
    held_out: set[str] = set()
    examples_in = cache(partial(read_labelled, watchlist=config.targets))

    def read_split(
        split: str,
        names: Sequence[str],
        read: Callable[[Path], list[Labelled]],
        belongs: Callable[[str], bool] = lambda key: True,
    ) -> dict[str, list[Labelled]]:
        """Read each file's rows for one split, and note the file's hash and counts for data.json.

        `belongs` says by a text's `text_key` whether it is of this split. Texts of the dev and test
        splits are dropped from the splits that are read later.
        """
        taken = {}
        for name in dict.fromkeys(names):
            path = locate(name)
            rows = [row for row in read(path) if belongs(key_of(row.text))]
            kept = [row for row in rows if key_of(row.text) not in held_out]
            fingerprints.append(_file_record(name, path, split, kept, len(rows) - len(kept)))
            if kept:
                taken[name] = kept
        if split in ("test", "dev"):
            held_out.update(key_of(row.text) for rows in taken.values() for row in rows)
        return taken

    def in_dev_share(key: str) -> bool:
        """Return whether a training text goes to dev data instead, by a hash of its `text_key`."""
        return not config.dev and zlib.crc32(key.encode()) < config.dev_share * 2**32

    test = read_split("test", config.test, examples_in)
    if config.dev or not config.dev_share:
        dev = read_split("dev", config.dev, examples_in)
    else:
        dev = read_split("dev", config.train, examples_in, in_dev_share)
    train = read_split("train", config.train, examples_in, lambda key: not in_dev_share(key))
    passages = read_split("passages", config.passages, read_passages)
    for split, files, wanted in [
        ("train", train, True),
        ("dev", dev, config.has_dev),
        ("passages", passages, config.passages),
    ]:
        if wanted and not files:
            raise InputError(
                f"Nothing is left for data.{split} once dev and test texts are held out. "
                "Give more labelled texts, or change data.dev_share."
            )
    return Splits(
        train=[example for name in config.train for example in train.get(name, ())],
        train_by_file=train,
        passages=[passage for name in config.passages for passage in passages.get(name, ())],
        dev=dev,
        test=test,
        fingerprints=fingerprints,
        held_out=held_out,
    )


def _file_record(
    name: str, path: Path, split: str, kept: Sequence[Labelled], dropped: int
) -> dict[str, Any]:
    """Return the entry of the bundle's data.json for one file and split: its hash and label counts.

    `dropped` counts the rows that were left out because their texts are in dev or test data.
    """
    labels = [row.label for row in kept]
    return {
        "file": name,
        "sha256": sha256(path),
        "split": split,
        **{label: labels.count(index) for index, label in enumerate(LABELS)},
        "dropped_as_held_out": dropped,
    }
