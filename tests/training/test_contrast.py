import json
import re
from functools import cache

import numpy as np
import pytest

from tdsc.readers.languages import main_languages
from tdsc.records import LABELS, TargetSpan
from tdsc.training.contrast import invent, join_some, pair_clauses, phrases
from tdsc.training.examples import MarkedText
from tests.contrast.posts import filled, patterns


def labelled_names(posts):
    return sorted(
        (re.sub("^Name...$", "Name", text[start:end]), share.argmax())
        for text, spans, shares, _ in posts
        for (start, end, *_), share in zip(spans, shares, strict=True)
    )


def test_joining_keeps_each_mention_and_its_label():
    posts = [MarkedText.labelled(f"so N{n} won", [TargetSpan(3, 5)], [n % 3]) for n in range(10)]
    joined = join_some(posts, 0.6, np.random.default_rng(0))
    assert sorted(len(post.spans) for post in joined) == [1, 1, 1, 1, 2, 2, 2]
    assert labelled_names(joined) == labelled_names(posts)


def test_invented_posts_are_whole_and_often_mixed():
    posts = invent(5000, np.random.default_rng(0))
    assert {name for name, _ in labelled_names(posts)} == {"Name"}
    assert not any(set("{}|") & set(post.text) for post in posts)
    assert sum(len(set(post.shares.argmax(axis=1))) > 1 for post in posts) > len(posts) / 3


def can_be_invented(text):
    """Return whether the phrases give this text, whatever its case, spaces and punctuation."""

    def plain(text):
        return re.sub(r"[ .,;:!?'-]", "", text.casefold())

    @cache
    def rests_after(slot, rest):
        """Return what can be left of `rest` once a choice of this slot has matched its start."""
        found = set()
        for choice in ["Name"] if slot in LABELS else phrases()[slot]:
            rests = {rest}
            for index, part in enumerate(re.split("[{}]", choice)):
                if index % 2:
                    rests = {after for left in rests for after in rests_after(part, left)}
                else:
                    rests = {
                        left[len(plain(part)) :] for left in rests if left.startswith(plain(part))
                    }
                if not rests:
                    break
            found |= rests
        return found

    return "" in rests_after("post", plain(text))


def test_no_post_of_the_benchmark_can_be_invented():
    texts = [post.text for post in invent(5, np.random.default_rng(0))]
    assert all(can_be_invented(re.sub("Name...", "Name", text)) for text in texts)
    names = dict.fromkeys("+-", "Name")
    lines = patterns("dev") + patterns("test")
    assert [line for line in lines if can_be_invented(filled(line, names)[0])] == []


def test_nor_can_any_of_the_hard_cases(data):
    for line in (data.parent / "cases" / "stance.jsonl").read_text().splitlines():
        text = re.sub("(Luis )?Peña|(Nora )?May", "Name", json.loads(line)["text"])
        assert not can_be_invented(text), text


def test_paired_posts_mostly_differ_and_take_only_clear_short_posts():
    clear = MarkedText.labelled("go Ann", [TargetSpan(3, 6)], [2])
    unclear = MarkedText("hm Bob", [TargetSpan(3, 6)], np.array([[0.5, 0.3, 0.2]]))
    long = MarkedText.labelled("no Cyd " + "x" * 80, [TargetSpan(3, 6)], [0])
    posts = pair_clauses([clear, unclear, long], 300, np.random.default_rng(0))
    signs = np.array([post.shares[[0, -1]].argmax(axis=1) for post in posts])
    assert 0.15 < np.mean(signs[:, 0] == signs[:, 1]) < 0.3
    assert set(labelled_names(posts)) == {("Ann", 2), ("Name", 0), ("Name", 1), ("Name", 2)}
    assert not any(set("{}") & set(post.text) for post in posts)


@pytest.mark.parametrize("language", ["de", "es", "fr", "it", "pt"])
def test_posts_are_invented_in_the_languages_of_the_model(language):
    posts = invent(300, np.random.default_rng(0), [language, "hi"])
    assert main_languages([post.text for post in posts]) == [language]
    topics = {topic.split("_")[1] for topic in phrases(language)["topics"]}
    for post in posts:
        assert "{" not in post.text
        for span in post.spans:
            mention = post.text[span.start : span.end]
            assert mention in topics if span.kind == "topic" else mention.startswith("Name")
