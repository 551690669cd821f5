"""Makes posts whose targets differ in sentiment, so that a model cannot go by mood alone.

Real posts are joined in twos, and short ones are invented from the phrases in contrast.yaml.
"""

import re
import string
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, TypeVar

import numpy as np
import yaml

from tdsc.features.vocabulary import sentiment_lexicon
from tdsc.records import LABELS, TargetKind, TargetSpan
from tdsc.training.examples import MarkedText
from tdsc.training.topics import Topics

SHARES_OF_PAIRS = np.array([[0.11, 0.02, 0.35], [0.02, 0, 0.02], [0.35, 0.02, 0.11]])
"""By the labels of the first and the second clause."""

REAL_CLAUSES, LONGEST_CLAUSE = 0.5, 80
CLEAR_SHARE, CLEAR_VALENCE = 0.75, 1.5
SHARE_OF_PLACES = 0.05
"""Of the invented names. Real posts so seldom judge a place that a model would never expect it."""

Choice = TypeVar("Choice")

_LETTERS = list(string.ascii_lowercase)
_SLOT = re.compile(r"\{(\w+)\}")


def join_some(
    posts: Sequence[MarkedText], share: float, rng: np.random.Generator
) -> list[MarkedText]:
    """The same posts, with `share` of them joined in twos at random."""
    shuffled = [posts[index] for index in rng.permutation(len(posts))]
    pairs = int(share * len(posts) / 2)
    joined = [
        _joined(one, _pick(phrases()["between_posts"], rng), other)
        for one, other in zip(shuffled[:pairs], shuffled[pairs : 2 * pairs], strict=True)
    ]
    return joined + shuffled[2 * pairs :]


def pair(posts: Sequence[MarkedText], count: int, rng: np.random.Generator) -> list[MarkedText]:
    """Posts of two clauses, in more words than `invent` has.

    A clause is a short real post that is clear about its one target, or a word of a lexicon in a
    plain frame. Some pairs agree, or a model would guess one label from the other.
    """
    real = {label: [post for post in posts if _is_clause(post, label)] for label in LABELS}

    def clause(label: str) -> MarkedText:
        if real[label] and rng.random() < REAL_CLAUSES:
            return _pick(real[label], rng)
        if label == "neutral":
            return _invented("{fact}", rng)
        word = _pick(_polar_words()[label], rng)
        ending = next(end for end in phrases()["frames"] if word.endswith(end))
        frame = _pick(phrases()["frames"][ending], rng)
        return _invented(frame.replace("{target}", f"{{{label}}}").replace("{word}", word), rng)

    return [
        _joined(clause(one), _pick(phrases()["and" if one == other else "but"], rng), clause(other))
        for one, other in rng.choice(
            list(product(LABELS, repeat=2)), count, p=SHARES_OF_PAIRS.ravel()
        )
    ]


def invent(count: int, rng: np.random.Generator) -> list[MarkedText]:
    return [_invented("{post}", rng) for _ in range(count)]


def invent_about(topics: Topics, count: int, rng: np.random.Generator) -> list[MarkedText]:
    """Invent posts that are for, against or neutral toward topics drawn at random."""
    return [_invented("{topic_post}", rng, topics) for _ in range(count)]


def _joined(one: MarkedText, between: str, other: MarkedText) -> MarkedText:
    shift = len(one.text) + len(between)
    moved = [span._replace(start=span.start + shift, end=span.end + shift) for span in other.spans]
    return MarkedText(
        one.text + between + other.text,
        [*one.spans, *moved],
        np.concatenate([one.shares, other.shares]),
    )


def _invented(text: str, rng: np.random.Generator, topics: Topics | None = None) -> MarkedText:
    """Fill the text's slots from the left. A slot that is named for a label becomes a target.

    That target is one of `topics` if they are given, and otherwise a made-up name.
    """
    spans, labels = [], []
    filled_to = 0
    while slot := _SLOT.search(text, filled_to):
        label = slot[1].removeprefix("actor_")
        if label in LABELS:
            kind: TargetKind
            if topics and slot[1] in LABELS:
                filling, kind = topics.draw(rng), "topic"
            else:
                filling, kind = _name(rng)
            filled_to = slot.start() + len(filling)
            spans.append(TargetSpan(slot.start(), filled_to, kind))
            labels.append(LABELS.index(label))
        else:
            filling = _pick(phrases()[slot[1]], rng)
        text = text[: slot.start()] + filling + text[slot.end() :]
    return MarkedText.labelled(text, spans, labels)


def _name(rng: np.random.Generator) -> tuple[str, TargetKind]:
    """Make up a name, with random letters so that no two are taken for one person."""
    name = "Name" + "".join(rng.choice(_LETTERS, 3))
    return name, "place" if rng.random() < SHARE_OF_PLACES else "actor"


def _is_clause(post: MarkedText, label: str) -> bool:
    is_short = len(post.spans) == 1 and len(post.text) <= LONGEST_CLAUSE
    return is_short and post.shares[0, LABELS.index(label)] >= CLEAR_SHARE


@cache
def _polar_words() -> dict[str, list[str]]:
    words = {word: x for word, x in sentiment_lexicon().items() if word.isalpha() and word[3:]}
    return {
        label: [word for word, valence in words.items() if sign * valence >= CLEAR_VALENCE]
        for label, sign in (("negative", -1), ("positive", 1))
    }


def _pick(choices: Sequence[Choice], rng: np.random.Generator) -> Choice:
    return choices[int(rng.integers(len(choices)))]


@cache
def phrases() -> dict[str, Any]:
    """A string holds choices between bars."""
    listed = yaml.safe_load((files(__package__) / "contrast.yaml").read_bytes())
    return {
        slot: re.split(r"\s*\|\s*", choices.strip()) if isinstance(choices, str) else choices
        for slot, choices in listed.items()
    }
