"""Posts whose targets differ in sentiment, without which a model learns to read the mood alone.

Real posts are joined in twos, and short ones are invented from the phrases in contrast.yaml.
"""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import yaml

from tdsc.records import LABELS
from tdsc.training.lessons import MarkedText

_SLOT = re.compile(r"\{(\w+)\}")


def join_some(
    posts: Sequence[MarkedText], share: float, rng: np.random.Generator
) -> list[MarkedText]:
    """The same posts, with `share` of them joined in twos at random."""
    shuffled = [posts[index] for index in rng.permutation(len(posts))]
    pairs = int(share * len(posts) / 2)
    joined = [
        _joined(one, _pick(_phrases()["between_posts"], rng), other)
        for one, other in zip(shuffled[:pairs], shuffled[pairs : 2 * pairs], strict=True)
    ]
    return joined + shuffled[2 * pairs :]


def invent(count: int, rng: np.random.Generator) -> list[MarkedText]:
    return [_invented(rng) for _ in range(count)]


def _joined(one: MarkedText, between: str, other: MarkedText) -> MarkedText:
    shift = len(one.text) + len(between)
    return MarkedText(
        one.text + between + other.text,
        [*one.spans, *((start + shift, end + shift) for start, end in other.spans)],
        np.concatenate([one.shares, other.shares]),
    )


def _invented(rng: np.random.Generator) -> MarkedText:
    """Slots are filled from the left, until only those that are named for a label are left."""
    text, spans, labels = "{post}", [], []
    while slot := _SLOT.search(text):
        if slot[1] in LABELS:
            filling = "Name"
            spans.append((slot.start(), slot.start() + len(filling)))
            labels.append(LABELS.index(slot[1]))
        else:
            filling = _pick(_phrases()[slot[1]], rng)
        text = text[: slot.start()] + filling + text[slot.end() :]
    return MarkedText.labelled(text, spans, labels)


def _pick(choices: Sequence[str], rng: np.random.Generator) -> str:
    return choices[int(rng.integers(len(choices)))]


@cache
def _phrases() -> dict[str, Any]:
    """A string holds choices between bars."""
    listed = yaml.safe_load((files(__package__) / "contrast.yaml").read_bytes())
    return {
        slot: re.split(r"\s*\|\s*", choices.strip()) if isinstance(choices, str) else choices
        for slot, choices in listed.items()
    }
