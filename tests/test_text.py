import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsc.errors import InputError
from tdsc.text import PlainText, checked_span, find_name


@given(st.lists(st.sampled_from(["&amp;", "&gt;", "&#233;", "&#x1F389;", "a", " ", "🎉", "& "])))
def test_each_plain_character_leads_back_to_its_source(parts):
    text = "".join(parts)
    plain = PlainText(text)
    assert plain.text == html.unescape(text)
    for index, character in enumerate(plain.text):
        source = text[plain.given_offset(index) : plain.given_offset(index + 1)]
        assert html.unescape(source) == character


def test_entities_are_decoded_once():
    assert PlainText("&amp;amp; &nosuch;").text == "&amp; &nosuch;"


@pytest.mark.parametrize(
    ("text", "name", "spans"),
    [
        ("May, may MAY", "May", [(0, 3), (5, 8), (9, 12)]),
        ("The mayor's dismay", "May", []),
        ("Nora\n May", "nora may", [(0, 9)]),
        ("O’Dell won", "O'Dell", [(0, 6)]),
        ("Q&amp;A with Fish &amp; Game", "Fish & Game", [(13, 28)]),
        ("https://example.org/May May", "May", [(24, 27)]),
        ("C++ or C", "C++", [(0, 3)]),
    ],
)
def test_a_name_is_found_as_whole_words(text, name, spans):
    assert find_name(text, name) == spans


@pytest.mark.parametrize("span", [(2, 2), (3, 1), (-1, 2), (0, 9), (3, 4), (0.5, 2), (1,), None])
def test_offsets_must_mark_a_word(span):
    with pytest.raises(InputError, match="offsets"):
        checked_span("May won", span)
