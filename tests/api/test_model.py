"""The Python API, with the shipped models."""

from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tdsc
from tdsc.bundle.save_and_load import load_bundle
from tdsc.errors import InputError
from tdsc.explaining.explanation import explain
from tdsc.records import MAX_TEXT_LENGTH

PRAISE = "I love Dana Whitfield. Best mayor we have ever had."


@pytest.fixture(scope="module")
def model():
    return tdsc.load()


def test_it_finds_targets_and_tells_praise_from_attack_and_news(model):
    attack = "Marcus Bell is a liar and his tax plan is a joke"
    news = "Priya Raman will speak at the library at 6pm tonight."
    found = model.predict([PRAISE, attack, news])
    assert [astuple(mention)[:5] for [mention] in found] == [
        ("Dana Whitfield", 7, 21, "dana whitfield", "positive"),
        ("Marcus Bell", 0, 11, "marcus bell", "negative"),
        ("Priya Raman", 0, 11, "priya raman", "neutral"),
    ]


def test_texts_with_no_target_give_empty_lists(model):
    assert model.predict(["", " \n", "what a lovely morning for a walk"]) == [[], [], []]
    assert model.predict(["", PRAISE, PRAISE], [["May"], ["May"], []]) == [[], [], []]
    assert model.predict([]) == []


def test_a_name_stands_for_every_occurrence_and_each_is_read_in_its_place(model):
    text = "I used to love Bell, he was wonderful. Now I hate BELL, the disgusting liar."
    [[first, second]] = model.predict([text], [["Bell"]])
    assert [(mention.text, mention.start, mention.target) for mention in (first, second)] == [
        ("Bell", 15, "Bell"),
        ("BELL", 50, "Bell"),
    ]
    assert second.p_negative > first.p_negative


def test_names_and_offsets_agree_and_keep_their_order(model):
    [[mayor, by_offsets, by_name]] = model.predict([PRAISE], [["mayor", (7, 21), "Dana Whitfield"]])
    assert mayor.start == 28
    assert astuple(by_offsets)[4:] == astuple(by_name)[4:]


def test_other_names_are_hidden_as_in_a_store_when_a_target_is_given(model):
    texts = [f"Marcus Bell is just like {other}" for other in ("Obama", "Donald Trump")]
    [[one], [other]] = model.predict(texts, [["Marcus Bell"]] * 2)
    [explained] = explain(load_bundle("default").ensemble, texts[0], "Marcus Bell")
    expected = pytest.approx(model.predict(texts)[0][0].p_negative, abs=1e-4)
    assert [one.p_negative, other.p_negative, explained.probabilities["negative"]] == [expected] * 3


def test_a_name_is_found_in_styled_letters(model):
    [[mention]] = model.predict(["So 𝗕𝗲𝗹𝗹 is a liar"], [["Bell"]])
    assert (mention.start, mention.end, mention.label) == (3, 7, "negative")
    [[found]] = model.predict(["𝗠𝗮𝗿𝗰𝘂𝘀 𝗕𝗲𝗹𝗹 is a 𝗱𝗶𝘀𝗴𝗿𝗮𝗰𝗲"])
    assert (found.target, found.label) == ("marcus bell", "negative")


def test_a_target_at_the_end_of_a_very_long_text_is_read_in_its_context(model):
    text = "the meeting is at noon. " * 5_000 + "\nI hate Marcus Bell, what a stupid, awful liar"
    [[mention]] = model.predict([text])
    assert (mention.text, mention.start, mention.label) == ("Marcus Bell", 120_008, "negative")


@settings(max_examples=25)
@given(st.lists(st.text(max_size=300), max_size=4), st.text(max_size=30))
def test_a_score_is_a_distribution_and_does_not_depend_on_the_batch(model, others, tail):
    text = f"@gull {tail}"
    [alone] = model.predict([text], language="en")
    batch = [*(f"@a {other}" for other in others), PRAISE * 9, text]
    together = model.predict(batch, language="en")[-1]
    assert alone[0].text == "@gull"
    for one, other in zip(alone, together, strict=True):
        assert text[one.start : one.end] == one.text == other.text
        assert astuple(one)[5:] == pytest.approx(astuple(other)[5:], abs=1e-4)
        assert sum(astuple(one)[5:]) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("texts", "targets", "message"),
    [
        (PRAISE, None, "Put even one text in a list"),
        ([PRAISE, None], None, r"texts\[1\] is NoneType"),
        (["x" * (MAX_TEXT_LENGTH + 1)], None, "longer than 1,000,000"),
        ([PRAISE], ["Dana"], "one list for each"),
        ([PRAISE], [["Dana"], ["Dana"]], "one list for each"),
        ([PRAISE], [(7, 21)], "not a pair of offsets"),
        ([PRAISE], [[(7, 99)]], "mark no word"),
        ([PRAISE], [[" "]], "name is empty"),
    ],
)
def test_a_wrong_call_says_what_to_do(model, texts, targets, message):
    with pytest.raises(InputError, match=message):
        model.predict(texts, targets)
