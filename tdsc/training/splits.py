"""Reads a config's corpora and keeps training, dev and test texts apart."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from tdsc.config.training import DataConfig
from tdsc.corpora import locate, read_passages
from tdsc.errors import InputError
from tdsc.evaluation.labelled import read_labelled
from tdsc.features.tokens import text_key
from tdsc.files import sha256
from tdsc.records import LABELS, Example, Passage

Labelled = TypeVar("Labelled", Example, Passage)


@dataclass(frozen=True)
class Splits:
    """`train` has a file as often as it is listed. `fingerprints` says what each file gave."""

    train: list[Example]
    train_by_file: dict[str, list[Example]]
    passages: list[Passage]
    dev: dict[str, list[Example]]
    test: dict[str, list[Example]]
    fingerprints: list[dict[str, Any]]
    held_out: set[str]
    """The `text_key` of every dev and test text."""


def load_splits(config: DataConfig) -> Splits:
    """A text in test is dropped from dev, and a text in either is dropped from training."""
    fingerprints: list[dict[str, Any]] = []
    key = cache(text_key)
    held_out: set[str] = set()
    examples_in = cache(partial(read_labelled, watchlist=config.targets))

    def take(
        split: str,
        names: Sequence[str],
        read: Callable[[Path], list[Labelled]],
        belongs: Callable[[str], bool] = lambda key: True,
    ) -> dict[str, list[Labelled]]:
        taken = {}
        for name in dict.fromkeys(names):
            path = locate(name)
            rows = [row for row in read(path) if belongs(key(row.text))]
            kept = [row for row in rows if key(row.text) not in held_out]
            fingerprints.append(_fingerprint(name, path, split, kept, len(rows) - len(kept)))
            if kept:
                taken[name] = kept
        if split in ("test", "dev"):
            held_out.update(key(row.text) for rows in taken.values() for row in rows)
        return taken

    def in_dev_share(key: str) -> bool:
        return not config.dev and zlib.crc32(key.encode()) < config.dev_share * 2**32

    test = take("test", config.test, examples_in)
    if config.dev or not config.dev_share:
        dev = take("dev", config.dev, examples_in)
    else:
        dev = take("dev", config.train, examples_in, in_dev_share)
    train = take("train", config.train, examples_in, lambda key: not in_dev_share(key))
    passages = take("passages", config.passages, read_passages)
    for split, files, wanted in [
        ("train", train, True),
        ("dev", dev, config.dev or config.dev_share),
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


def _fingerprint(
    name: str, path: Path, split: str, kept: Sequence[Labelled], dropped: int
) -> dict[str, Any]:
    labels = [row.label for row in kept]
    return {
        "file": name,
        "sha256": sha256(path),
        "split": split,
        **{label: labels.count(index) for index, label in enumerate(LABELS)},
        "dropped_as_held_out": dropped,
    }
