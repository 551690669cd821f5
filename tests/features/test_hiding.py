from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsc.features.hiding import NameHider
from tdsc.features.hiding_by_word_list import WordListHider
from tdsc.features.spelling import Speller
from tdsc.features.token_table import token_table
from tdsc.features.tokens import tokenise
from tdsc.records import TargetSpan
from tdsc.text import find_name

PARTS = [*" \n\t@#.:'’aB1é🎉\u200d", "n't", "&amp;", "&#32;", "http://", "x" * 45, "\ud83d"]
texts = st.lists(st.sampled_from(PARTS), max_size=25).map("".join)
HIDER = NameHider(Speller.learned_from(Counter(dict.fromkeys(["carbon", "tax"], 5))))


def hidden(text, actors, places=(), topics=(), targets=None, hider=HIDER):
    """Return the text, its tokens and its spans. Another text goes first, to shift all offsets."""
    spans = [
        TargetSpan(*span, kind, (targets or {}).get(name))
        for kind, names in {"actor": actors, "place": places, "topic": topics}.items()
        for name in names
        for span in find_name(text, name)
    ]
    texts, spans = hider.respell(["Bell", text], [[], spans])
    return texts[1], hider.hide(token_table(texts), texts, spans).tokens_of(1), spans[1]


def read(text, *actors, **more):
    return " ".join(hidden(text, actors, **more)[1].words)


def spelled(text, *actors, **more):
    text, tokens, spans = hidden(text, actors, **more)
    targets = {tokens.starts.index(span.start): span.target for span in spans}
    return "".join(HIDER.spell_out(text, tokens, targets))


@given(st.lists(texts, max_size=5))
def test_a_table_has_the_tokens_that_each_text_has_alone(batch):
    table = token_table(batch)
    assert [table.tokens_of(row) for row in range(len(batch))] == list(map(tokenise, batch))


def test_a_name_of_any_length_and_any_handle_become_one_placeholder():
    text = "Nora van der May's plan beats Bell, says @gull"
    assert read(text, "Nora van der May", "Bell") == "<name> 's plan beats <name> , says <name>"


def test_names_that_overlap_share_a_placeholder_and_neighbours_do_not():
    assert read("Nora May Bell won", "Nora May", "May Bell") == "<name> won"
    assert read("Nora May Bell won", "Nora May", "Bell") == "<name> <name> won"


@pytest.mark.parametrize("topic", ["carbon tax", "Carbon Tax", "CARBON TAX"])
def test_a_place_has_its_own_placeholder_and_a_topic_stays_readable_in_any_case(topic):
    text, kinds = f"Bell took the {topic} to Ashford Bay", {"places": ["Ashford Bay"]}
    assert read(text, "Bell", topics=[topic], **kinds) == "<name> took the carbon tax to <place>"
    assert spelled(text, "Bell", topics=[topic], **kinds) == (
        f"Smith took the {topic} to Springfield"
    )


def test_a_topic_in_a_hashtag_is_read_as_its_words():
    assert read("#carbontax now", topics=["#carbontax"]) == "# carbon tax now"


def test_the_mentions_of_one_target_share_a_stand_in():
    text = "Nora May beat Bell. #VoteBell @marcusbell"
    assert spelled(text, "Nora May", "Bell", "#VoteBell") == "Smith beat Jones. #Vote Jones Jones"
    names = {"GOP": "Republicans", "Republicans": "Republicans", "Bell": "Marcus Bell"}
    text = "Bell says Republicans lie, and the GOP knows"
    assert spelled(text, *names, targets=names) == "Smith says Jones lie, and the Jones knows"


@pytest.mark.parametrize("pair", [("Harbor Party", "Union Party"), ("Marcus Bell", "Nora Bell")])
def test_targets_that_only_end_alike_get_different_stand_ins(pair):
    assert spelled("{} beat {}".format(*pair), *pair) == "Smith beat Jones"


@given(st.sampled_from(["{} lied", "Vote {}!", "Is it {}'s fault, Dana?", "RT {}: Dana won"]))
def test_a_handle_is_read_exactly_as_a_name(pattern):
    names = ["Marcus Bell", "@marcusbell", "@bell.bsky.social", "@bell@toot.example", "the GOP"]
    assert len({spelled(pattern.format(name), name, "Dana") for name in names}) == 1


def test_an_older_bundle_reads_a_listed_word_unless_it_is_written_as_a_name():
    hider = WordListHider(["green", "tax"])
    assert read("the green tax", "green tax", hider=hider) == "the green tax"
    assert read("the Green tax", topics=["green"], hider=hider) == "the <name> tax"
