from hypothesis import given
from hypothesis import strategies as st

from tdsc.features.hiding import NameHider
from tdsc.features.token_table import token_table
from tdsc.features.tokens import tokenise
from tdsc.records import Example
from tdsc.text import find_name

PARTS = [*" \n\t@#.:'’aB1é🎉\u200d", "n't", "&amp;", "&#32;", "http://", "x" * 45, "\ud83d"]
texts = st.lists(st.sampled_from(PARTS), max_size=25).map("".join)


def read(text, *names, topics=()):
    spans = [span for name in names for span in find_name(text, name)]
    table = NameHider(topics).hide(token_table(["Bell", text]), ["Bell", text], [[], spans])
    return " ".join(table.tokens_of(1).words)


def marking(*mentions):
    return [
        Example(text, ((len(text) - len(text.lstrip("@")), len(text)),), 0) for text in mentions
    ]


@given(st.lists(texts, max_size=5))
def test_a_table_has_the_tokens_that_each_text_has_alone(batch):
    table = token_table(batch)
    assert [table.tokens_of(row) for row in range(len(batch))] == list(map(tokenise, batch))


def test_a_name_of_any_length_and_any_handle_become_one_placeholder():
    text = "Nora van der May's plan beats #VoteBell, says @gull"
    assert (
        read(text, "Nora van der May", "#VoteBell") == "<name> 's plan beats <name> , says <name>"
    )


def test_names_that_overlap_share_a_placeholder_and_neighbours_do_not():
    assert read("Nora May Bell won", "Nora May", "May Bell") == "<name> won"
    assert read("Nora May Bell won", "Nora May", "Bell") == "<name> <name> won"


def test_a_topic_stays_readable_unless_it_is_written_as_a_name():
    topics = ["green", "tax"]
    assert read("the green tax", "green tax", topics=topics) == "the green tax"
    assert read("the Green tax", "green", topics=topics) == "the <name> tax"


def test_topics_are_learned_only_where_case_tells_them_from_names():
    mixed = marking("tax", "bell", "Bell", "Bell", "@gull", "Raman") * 3
    all_lower, names = marking("may") * 9, marking("okafor", *["Raman"] * 9) * 3
    assert NameHider.learned_from([mixed, all_lower, names]).topic_words == {"tax"}
