"""Moves real topics between posts, so that a model cannot tell a label from the topic alone.

A model reads a topic's words. If most of its training posts are against a topic, it learns to
call every mention of that topic negative, even "I support ...".
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from tdsc.errors import InputError
from tdsc.records import LABELS, TargetSpan
from tdsc.training.examples import MarkedText

NEUTRAL = LABELS.index("neutral")


@dataclass(frozen=True)
class Topics:
    """The spellings of some topics, each with its chance of being drawn."""

    spellings: list[str]
    chances: np.ndarray

    @classmethod
    def of(cls, spellings: Sequence[str]) -> Self:
        """Build the topics from their mentions, each with a chance by the square root of its count.

        The square root keeps one frequent topic from swamping the rest.
        """
        if not spellings:
            raise InputError(
                "data.swapped_topics and data.invented_topic_posts need training files in which "
                "some topics are praised or blamed. Set both keys to 0."
            )
        counts = Counter(spellings)
        weights = np.sqrt(list(counts.values()))
        return cls(list(counts), weights / weights.sum())

    def draw(self, rng: np.random.Generator) -> str:
        """Return one topic's spelling, drawn at random by the chances."""
        return self.spellings[rng.choice(len(self.spellings), p=self.chances)]


def plain_topics(posts: Sequence[MarkedText], *, judged_only: bool = False) -> Topics:
    """Collect the topics that the training posts mention, other than hashtags, to draw from.

    With `judged_only`, take only the mentions that are labelled negative or positive.
    """
    return Topics.of(
        [
            post.text[span.start : span.end]
            for post in posts
            for span, shares in zip(post.spans, post.shares, strict=True)
            if _is_plain_topic(post.text, span) and (_is_judged(shares) or not judged_only)
        ]
    )


def swap_topics(
    posts: Sequence[MarkedText], share: float, rng: np.random.Generator
) -> list[MarkedText]:
    """Replace the topics in a share of the training posts with random others, and keep the labels.

    A topic that is praised or blamed gives way to one that people also praise or blame. Otherwise
    "more funds for schools" would teach that "more funds for COVID-19" is in favour of a disease.
    """
    any_topic = plain_topics(posts)
    judged_topic = plain_topics(posts, judged_only=True)
    swapped = []
    for post in posts:
        replacements: dict[str, str] = {}
        if rng.random() < share and not _has_overlaps(post.spans):
            for span, shares in zip(post.spans, post.shares, strict=True):
                if _is_plain_topic(post.text, span):
                    topics = judged_topic if _is_judged(shares) else any_topic
                    replacements[post.text[span.start : span.end].lower()] = topics.draw(rng)
        swapped.append(_with_topics_replaced(post, replacements) if replacements else post)
    return swapped


def _with_topics_replaced(post: MarkedText, replacements: dict[str, str]) -> MarkedText:
    """Return the post with its topics replaced, and its mentions' offsets moved to match.

    `replacements` maps a topic in lower case to the words that take its place.
    """
    text = ""
    copied_to = 0
    spans = list(post.spans)
    for number, span in sorted(enumerate(post.spans), key=lambda item: item[1].start):
        mention = post.text[span.start : span.end]
        if span.kind == "topic":
            mention = replacements.get(mention.lower(), mention)
        text += post.text[copied_to : span.start]
        spans[number] = span._replace(start=len(text), end=len(text) + len(mention))
        text += mention
        copied_to = span.end
    return post._replace(text=text + post.text[copied_to:], spans=spans)


def _is_plain_topic(text: str, span: TargetSpan) -> bool:
    """Return whether the span is a topic and no hashtag. A hashtag is often a stance in itself."""
    return span.kind == "topic" and "#" not in text[max(span.start - 1, 0) : span.end]


def _is_judged(shares: np.ndarray) -> bool:
    """Return whether a mention has a label, and that label is mostly negative or positive."""
    return bool(shares.any()) and shares.argmax() != NEUTRAL


def _has_overlaps(spans: Sequence[TargetSpan]) -> bool:
    """Return whether any two of the spans overlap."""
    ordered = sorted(spans, key=lambda span: span.start)
    return any(one.end > other.start for one, other in pairwise(ordered))
