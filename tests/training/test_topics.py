from collections import Counter

import numpy as np
import pytest

from tdsc.errors import InputError
from tdsc.records import TargetSpan
from tdsc.training.contrast import invent_about
from tdsc.training.examples import MarkedText
from tdsc.training.topics import Topics, plain_topics, swap_topics

NEGATIVE, NEUTRAL, POSITIVE = range(3)


def marked_post(text, *targets):
    """Mark a text. Each target is its words, its kind and its label."""
    spans = [
        TargetSpan(text.index(words), text.index(words) + len(words), kind)
        for words, kind, _ in targets
    ]
    return MarkedText.labelled(text, spans, [label for *_, label in targets])


def mentions(marked):
    return [marked.text[span.start : span.end] for span in marked.spans]


POSTS = [
    marked_post("Ban tolls, says Bell", ("Bell", "actor", NEUTRAL), ("tolls", "topic", NEGATIVE)),
    marked_post("We love the new ferry", ("the new ferry", "topic", POSITIVE)),
    marked_post("Flu tests at noon", ("Flu", "topic", NEUTRAL)),
    marked_post("Join us #SaveThePier", ("#SaveThePier", "topic", POSITIVE)),
]


def test_a_swap_changes_only_plain_topics_and_keeps_each_label_on_its_span():
    swapped = swap_topics(POSTS * 50, 1, np.random.default_rng(0))
    assert {post.text for post in swapped[0::4]} == {
        "Ban tolls, says Bell",
        "Ban the new ferry, says Bell",
    }
    assert {tuple(mentions(post)) for post in swapped[0::4]} == {
        ("Bell", "tolls"),
        ("Bell", "the new ferry"),
    }
    assert {mentions(post)[0] for post in swapped[2::4]} == {"tolls", "the new ferry", "Flu"}
    assert {post.text for post in swapped[3::4]} == {"Join us #SaveThePier"}
    for before, after in zip(POSTS * 50, swapped, strict=True):
        assert (before.shares == after.shares).all()


def test_invented_posts_put_each_topic_on_both_sides_about_equally():
    posts = invent_about(Topics.of(["tolls"] * 9 + ["the ferry"]), 3000, np.random.default_rng(0))
    assert not any(set("{}|") & set(post.text) for post in posts)
    counts = Counter(
        (mention, label)
        for post in posts
        for mention, span, label in zip(
            mentions(post), post.spans, post.shares.argmax(axis=1), strict=True
        )
        if span.kind == "topic"
    )
    for topic in "tolls", "the ferry":
        assert counts[topic, POSITIVE] == pytest.approx(counts[topic, NEGATIVE], rel=0.2)
    assert counts["tolls", NEUTRAL] == pytest.approx(3 * counts["the ferry", NEUTRAL], rel=0.2)


def test_files_with_no_topics_are_refused_by_the_keys_that_need_them():
    with pytest.raises(InputError, match=r"data\.swapped_topics"):
        plain_topics([marked_post("Go Bell", ("Bell", "actor", POSITIVE))])
