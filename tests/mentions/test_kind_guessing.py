import re

import pytest

from tdsc.config.watchlist import Watchlist
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.kind_guessing import kinds_at
from tdsc.mentions.recognisers import load_recogniser
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.records import Entity
from tdsc.target_kinds import KINDS
from tdsc.text import find_name
from tests.in_process import ROOT

RECOGNISER = load_recogniser("default")


def kinds_found(text, *targets, recogniser=RECOGNISER):
    matcher = WatchlistMatcher(Watchlist(targets=targets)) if targets else None
    [found] = find_mentions([text], recogniser, matcher)
    return {text[mention.start : mention.end]: mention.kind for mention in found}


def test_the_recogniser_gives_the_kind_of_a_name_that_it_finds():
    assert kinds_found("Marcus Bell and the Democrats met @gull in Ohio today") == {
        "Marcus Bell": "actor",
        "Democrats": "actor",
        "@gull": "actor",
        "Ohio": "place",
    }


@pytest.mark.parametrize(
    ("target_type", "kind"),
    [("Party", "actor"), ("candidate", "actor"), ("country", "place"), ("issue", "topic")],
)
def test_a_watchlists_type_comes_before_the_recogniser(target_type, kind):
    listed = {"name": "Ohio", "type": target_type, "aliases": ["@buckeyes"]}
    assert set(kinds_found("I live in Ohio, @buckeyes", listed).values()) == {kind}


@pytest.mark.parametrize("target_type", [{}, {"type": "ours"}])
def test_without_a_telling_type_a_target_has_one_kind_by_its_name(target_type):
    listed = [
        {"name": "Marcus Bell", "aliases": ["the ringer"]},
        {"name": "Ohio"},
        {"name": "Reform"},
        {"name": "immigration", "aliases": ["Open Borders"]},
    ]
    text = "the ringer spoke on Open Borders in Ohio for Reform"
    assert kinds_found(text, *(target | target_type for target in listed)) == {
        "the ringer": "actor",
        "Open Borders": "topic",
        "Reform": "actor",
        "Ohio": "place",
    }


def test_a_given_span_is_typed_whether_or_not_it_is_a_name():
    names = ["gun control", "#Brexit", "Texas", "Dana Whitfield", "tories", "@gull"]
    texts = ["", "Well.\nWe need gun control and #Brexit in Texas", "Dana Whitfield, tories, @gull"]
    spans = [[span for name in names for span in find_name(text, name)] for text in texts]
    assert kinds_at(texts, spans, RECOGNISER) == ["topic", "topic", "place", *["actor"] * 3]
    assert kinds_at(["\u200d"], [[(0, 1)]], RECOGNISER) == ["actor"]


def test_another_recognisers_other_names_stay_hidden():
    def recogniser(texts):
        return [[Entity(0, 5, "MISC"), Entity(11, 15, "LOC")] for _ in texts]

    assert kinds_found("Whigs left Ohio", recogniser=recogniser) == {
        "Whigs": "actor",
        "Ohio": "place",
    }


def test_the_docs_list_the_types_of_each_kind():
    rows = re.findall(
        r"(?m)^\| (actor|place|topic) \| (.*?) \|",
        (ROOT / "docs/reference/matching.md").read_text(),
    )
    listed = {word: kind for kind, words in rows for word in re.findall(r"\w+", words)}
    assert listed == KINDS
